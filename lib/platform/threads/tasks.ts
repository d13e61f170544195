/** Work that is slow, or that a user's input could make slow. Each task loads only when a thread first needs it. */
export const TASKS = {
  describeAll: async () => (await import("../../engine/prompt/tools/describe")).describeAll,
  describeChecked: async () => (await import("../../engine/prompt/tools/describe")).describeChecked,
  problemWithSchema: async () => (await import("../schema/check")).problemWithSchema,
  countTokens: async () => (await import("../../engine/prompt/count-tokens")).countAll,
  trim: async () => (await import("../../engine/tools/results/trim")).trim,
  problemWithTrim: async () => (await import("../../engine/tools/results/trim")).problemWithTrim,
  evaluateRule: async () => (await import("../../engine/tools/rule-expression")).evaluateRule,
  pageAsMarkdown: async () => (await import("../../engine/tools/results/web-page")).pageAsMarkdown,
  shorten: async () => (await import("../../engine/tools/results/shorten")).shorten,
  readPart: async () => (await import("../../engine/tools/results/read-part")).readPart,
  runCode: async () => (await import("../../engine/tools/code/sandbox")).runCode,
  readOpenApi: async () => (await import("../../building/imports/openapi/read")).readOpenApi,
  checkCandidates: async () => (await import("../../building/imports/check-candidates")).checkCandidates,
  readCurl: async () => (await import("../../building/imports/curl/read")).readCurl,
  readTable: async () => (await import("../../building/imports/table/read")).readTable,
  writeFiles: async () => (await import("../../building/transfer/write-files")).writeFiles,
  compareFiles: async () => (await import("../../building/transfer/compare")).compareFiles,
  explainProblems: async () => (await import("../../building/transfer/problems")).explainProblems,
};

export type TaskName = keyof typeof TASKS;
export type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
