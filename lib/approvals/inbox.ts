import type { Database } from "../store/database";
import { openRequestsOf } from "./open-requests";

/** Every open page asks for the count again and again, so it stops here. */
export const MOST_COUNTED = 1000;

type Selection = { agentId?: string; cursor?: string };

async function oldestAsking(db: Database, { agentId, cursor }: Selection, take: number): Promise<string[]> {
  const where = { runId: { gt: cursor }, run: agentId === undefined ? undefined : { agentId } };
  const groups = await db.notice.groupBy({ by: ["runId"], where, orderBy: { runId: "asc" }, take });
  return groups.map(({ runId }) => runId);
}

export const countAsking = async (db: Database, selection: Selection): Promise<number> =>
  (await oldestAsking(db, selection, MOST_COUNTED)).length;

/** One page, oldest run first. */
export async function listAsking(db: Database, { limit, ...selection }: Selection & { limit: number }) {
  const ids = await oldestAsking(db, selection, limit + 1);
  const runs = await Promise.all(ids.slice(0, limit).map((id) => openRequestsOf(db, id)));
  return {
    runs: runs.filter(({ requests: questions }) => questions.length > 0),
    next: ids.length > limit ? ids[limit - 1] : undefined,
  };
}
