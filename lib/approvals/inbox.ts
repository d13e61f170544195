import type { Prisma } from "../generated/prisma/client";
import type { Database } from "../store/database";
import { questionsOf } from "./questions";

/**
 * The runs with an open question. The status alone does not tell for a run that asks about one call while it makes
 * another, nor for a rehearsal, which may only be waiting for its next step to be written.
 */
const asking = (agent?: string): Prisma.RunWhereInput => ({
  agent,
  parent: null,
  status: { in: ["waiting", "running"] },
  OR: [{ status: "waiting", kind: { not: "rehearsal" } }, { notices: { some: {} } }],
});

export const countAsking = (db: Database, agent?: string): Promise<number> => db.run.count({ where: asking(agent) });

/** One page, oldest run first. */
export async function listAsking(
  db: Database,
  { agent, limit, cursor }: { agent?: string; limit: number; cursor?: string },
) {
  const rows = await db.run.findMany({
    where: { ...asking(agent), id: { gt: cursor } },
    select: { id: true },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  const ids = rows.slice(0, limit).map(({ id }) => id);
  const runs = await Promise.all(ids.map((id) => questionsOf(db, id)));
  return {
    runs: runs.filter(({ questions }) => questions.length > 0),
    next: rows.length > limit ? ids.at(-1) : undefined,
  };
}
