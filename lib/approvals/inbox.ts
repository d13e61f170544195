import type { Prisma } from "../generated/prisma/client";
import type { Database } from "../store/database";
import { questionsOf } from "./questions";

/** Every open page asks for the count again and again, so it stops here. */
export const MOST_COUNTED = 1000;

/**
 * The runs with an open question. The status alone does not tell for a rehearsal, which may only be waiting for its next
 * step to be written, nor for a run that asks about one call while it makes another. Asked for apart, each status is read
 * in order from its index.
 */
const ASKING: Prisma.RunWhereInput[] = [
  { status: "waiting", OR: [{ kind: { not: "rehearsal" } }, { notices: { some: {} } }] },
  { status: "running", notices: { some: {} } },
];

type Selection = { agent?: string; cursor?: string };

async function oldestAsking(db: Database, { agent, cursor }: Selection, take: number): Promise<string[]> {
  const rows = await Promise.all(
    ASKING.map((asking) =>
      db.run.findMany({
        where: { ...asking, agent, parent: null, id: { gt: cursor } },
        select: { id: true },
        orderBy: { id: "asc" },
        take,
      }),
    ),
  );
  return [...new Set(rows.flat().map(({ id }) => id))].sort().slice(0, take);
}

export const countAsking = async (db: Database, selection: Selection): Promise<number> =>
  (await oldestAsking(db, selection, MOST_COUNTED)).length;

/** One page, oldest run first. */
export async function listAsking(db: Database, { limit, ...selection }: Selection & { limit: number }) {
  const ids = await oldestAsking(db, selection, limit + 1);
  const runs = await Promise.all(ids.slice(0, limit).map((id) => questionsOf(db, id)));
  return {
    runs: runs.filter(({ questions }) => questions.length > 0),
    next: ids.length > limit ? ids[limit - 1] : undefined,
  };
}
