import { actorNamer, knownActors } from "../auth/actors";
import type { Via } from "../core/events";
import type { Status } from "../core/run-state";
import type { RunKind } from "../core/staging";
import type { Database } from "../store/database";
import { type RunFilter, whereOf } from "./filter";

/** One page of runs, newest first. */
export async function listRuns(db: Database, filter: RunFilter, { limit, cursor }: { limit: number; cursor?: string }) {
  const rows = await db.run.findMany({
    where: { ...whereOf(filter), id: { lt: cursor } },
    omit: { text: true, callerTokens: true, slot: true, turn: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const named = await actorNamer(db);
  const items = rows.slice(0, limit).map((row) => ({
    ...row,
    status: row.status as Status,
    kind: row.kind as RunKind,
    via: row.via as Via | null,
    startedBy: row.startedBy ? named(row.startedBy) : null,
    createdAt: row.createdAt.toISOString(),
  }));
  return { items, next: rows.length > limit ? items.at(-1)?.id : undefined };
}

/** The people, keys and triggers that have started a run. */
export async function startersOf(db: Database) {
  const known = await knownActors(db);
  const runs = await Promise.all(
    known.map(({ id }) => db.run.findFirst({ where: { startedBy: id }, select: { id: true } })),
  );
  return known.filter((_, place) => runs[place]);
}

/** The states in which an agent has run, newest first: each version, and each draft, by its snapshot. */
export async function snapshotsOf(db: Database, agent: string) {
  const groups = await db.run.groupBy({
    by: ["snapshot", "version"],
    where: { agent },
    _min: { createdAt: true },
    _count: true,
    orderBy: { _min: { createdAt: "desc" } },
    take: 100,
  });
  return groups.map(({ snapshot, version, _min, _count }) => ({
    snapshot,
    version,
    firstRunAt: _min.createdAt?.toISOString() ?? "",
    runs: _count,
  }));
}
