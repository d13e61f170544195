const MB = 1024 * 1024;

/** Every fixed limit. docs/limits.md lists them for users. */
export const LIMITS = {
  requestBytes: 4 * MB,
  importBytes: 64 * MB,
  responseBytes: 32 * MB,
  modelStreamBytes: 64 * MB,
  jsonDepth: 200,
  numberDigits: 1000,
  schemaBytes: 1 * MB,
  schemaDepth: 100,
  nameLength: 128,
  inputLength: 1_000_000,
  recordedBodyLength: 200_000,
  steps: 1000,
  callsPerReply: 200,
  agentDepth: 4,
  queuedRuns: 10_000,
  signInsPerMinute: 10,
  trimMs: 5000,
  firstRetryMs: 500,
  drainMs: 5000,
} as const;

export const DEFAULTS = {
  concurrency: 2000,
  maxSteps: 25,
  toolTimeoutMs: 30_000,
  modelIdleTimeoutMs: 120_000,
  maxResultLength: 50_000,
  searchAboveTools: 40,
  searchAboveTokens: 20_000,
} as const;

/** The limits of the tool sources. docs/tool-sources.md lists them for users. */
export const SOURCE_LIMITS = {
  documentBytes: 32 * MB,
  tableBytes: 20 * MB,
  tableRows: 100_000,
  tableColumns: 200,
  codeBytes: 64 * MB,
  codeMs: 5000,
  mcpPages: 500,
  databaseSessions: 10,
} as const;

export const DEFAULT_ROWS = { sql: 100, table: 20 } as const;
