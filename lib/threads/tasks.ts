/** Work that is slow, or that a user's input could make slow. Each task loads only when a thread first needs it. */
export const TASKS = {
  describeAll: async () => (await import("../prompt/describe")).describeAll,
  describeChecked: async () => (await import("../prompt/describe")).describeChecked,
  problemWithSchema: async () => (await import("../schema/check")).problemWithSchema,
  countTokens: async () => (await import("../prompt/count-tokens")).countAll,
  trim: async () => (await import("../tools/trim")).trim,
  problemWithTrim: async () => (await import("../tools/trim")).problemWithTrim,
  pageAsMarkdown: async () => (await import("../tools/results/web-page")).pageAsMarkdown,
  shorten: async () => (await import("../tools/results/shorten")).shorten,
  readPart: async () => (await import("../tools/results/read-part")).readPart,
  runCode: async () => (await import("../tools/code/sandbox")).runCode,
  readOpenApi: async () => (await import("../imports/openapi/read")).readOpenApi,
  checkOffers: async () => (await import("../imports/check-offers")).checkOffers,
  readCurl: async () => (await import("../imports/curl/read")).readCurl,
  readTable: async () => (await import("../imports/table/read")).readTable,
  writeFiles: async () => (await import("../transfer/write-files")).writeFiles,
  compareFiles: async () => (await import("../transfer/compare")).compareFiles,
  explainProblems: async () => (await import("../transfer/problems")).explainProblems,
};

export type TaskName = keyof typeof TASKS;
export type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
