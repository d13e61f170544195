import type { Prisma } from "../generated/prisma/client";
import type { Database } from "./database";

/** Well under every database's limit on the values in one statement. */
const MAX_VALUES = 10_000;

type Rows = {
  Conversation: Prisma.ConversationCreateManyInput;
  Run: Prisma.RunCreateManyInput;
  EventBatch: Prisma.EventBatchCreateManyInput;
  /** The table of the OpenApproval model. */
  Notice: Prisma.OpenApprovalCreateManyInput;
  JobRow: Prisma.JobRowCreateManyInput;
  RunFile: Prisma.RunFileCreateManyInput;
  ToolUse: Prisma.ToolUseCreateManyInput;
};

const quoted = (column: string) => `"${column}"`;

/**
 * Does what `createMany` does, but faster: Prisma compiles that query on every call, which costs more than the write.
 * Every row must have the same keys as the first.
 */
export function insertRows<Table extends keyof Rows>(
  db: Database,
  table: Table,
  rows: Rows[Table][],
  ifPresent?: { key: string[]; update: readonly string[] },
): Prisma.PrismaPromise<number>[] {
  const columns = Object.keys(rows[0] ?? {}) as (keyof Rows[Table] & string)[];
  const head = `INSERT INTO "${table}" (${columns.map(quoted)}) VALUES `;
  const tuple = (_: unknown, row: number) =>
    `(${columns.map((_, column) => (db.shared ? `$${row * columns.length + column + 1}` : "?"))})`;
  const updates = ifPresent?.update.map((column) => `"${column}" = excluded."${column}"`);
  const tail = ifPresent ? ` ON CONFLICT (${ifPresent.key.map(quoted)}) DO UPDATE SET ${updates}` : "";
  const perStatement = Math.floor(MAX_VALUES / columns.length);
  const statements = [];
  for (let at = 0; at < rows.length; at += perStatement) {
    const some = rows.slice(at, at + perStatement);
    const values = some.flatMap((row) => columns.map((column) => row[column] ?? null));
    statements.push(db.$executeRawUnsafe(head + some.map(tuple).join() + tail, ...values));
  }
  return statements;
}
