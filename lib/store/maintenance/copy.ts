import { ReinsError } from "../../core/errors";
import type { Prisma } from "../../generated/prisma/client";
import type { Queries } from "../database";
import { type Database, NO_TIME_LIMIT } from "../database";
import { KEY_CHECK } from "../vault";

const PAGE = 200;
const PAGE_OF_FILE_PARTS = 16;

/** Every table with its key. A table comes after the tables that it refers to. An inner run's id sorts after its parent's. */
const KEYS: Record<Uncapitalize<Prisma.ModelName>, [string, ...string[]]> = {
  setting: ["key"],
  project: ["id"],
  membership: ["projectId", "member"],
  definition: ["id"],
  snapshot: ["hash"],
  table: ["id"],
  version: ["agentId", "number"],
  chatLink: ["agentId"],
  trigger: ["id"],
  test: ["agentId", "name"],
  questionSet: ["agentId"],
  evaluation: ["id"],
  file: ["id"],
  filePart: ["fileId", "seq"],
  unused: ["id"],
  conversation: ["id"],
  run: ["id"],
  runFile: ["runId", "fileId"],
  eventBatch: ["runId", "seq"],
  toolUse: ["runId", "tool"],
  countedCall: ["runId", "callId", "total"],
  openApproval: ["runId", "seq"],
  shownApproval: ["runId", "seq", "actorId"],
  outboxMessage: ["id"],
  job: ["id"],
  jobRow: ["jobId", "index"],
  idempotencyKey: ["key"],
  openAiHistory: ["key"],
  counter: ["key"],
  auditEntry: ["id"],
  sampleRecord: ["id"],
  apiKey: ["id"],
  invitation: ["id"],
  user: ["id"],
  session: ["id"],
  account: ["id"],
  ssoAccount: ["id"],
  verification: ["id"],
};

type Row = Record<string, unknown>;
type AnyTable = { findMany(query: object): Promise<Row[]>; createMany(query: { data: Row[] }): Promise<unknown> };

const tableIn = (db: Queries, name: keyof typeof KEYS) => db[name] as unknown as AnyTable;

async function copyTable(from: AnyTable, to: AnyTable, name: keyof typeof KEYS): Promise<number> {
  const key = KEYS[name];
  const take = name === "filePart" ? PAGE_OF_FILE_PARTS : PAGE;
  const [first] = key;
  const orderBy = key.map((column) => ({ [column]: "asc" }));
  let [copied, skip, last] = [0, 0, undefined as unknown];
  for (;;) {
    const rows = await from.findMany({ where: { [first]: { gte: last } }, orderBy, skip, take });
    if (rows.length === 0) return copied;
    await to.createMany({ data: rows });
    copied += rows.length;
    for (const row of rows) [skip, last] = [row[first] === last ? skip + 1 : 1, row[first]];
  }
}

/** Copies a workspace as of one moment into an empty database of either kind, whole or not at all. */
export async function copyWorkspace(source: Database, target: Database): Promise<Record<keyof typeof KEYS, number>> {
  if (await target.setting.count({ where: { key: KEY_CHECK } }))
    throw new ReinsError(
      "conflict",
      "The PostgreSQL database holds a workspace already. Create an empty database for this.",
    );
  return source.$transaction(async (from) => {
    if (source.shared) await from.$executeRaw`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY`;
    return target.$transaction(async (to) => {
      // The migrations create the first project, and the source has its own row for it.
      await to.project.deleteMany();
      const counts = {} as Record<keyof typeof KEYS, number>;
      for (const table of Object.keys(KEYS) as (keyof typeof KEYS)[])
        counts[table] = await copyTable(tableIn(from, table), tableIn(to, table), table);
      return counts;
    }, NO_TIME_LIMIT);
  }, NO_TIME_LIMIT);
}
