const MB = 1024 * 1024;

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
