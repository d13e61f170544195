import type { Via } from "../core/events";
import type { Status } from "../core/run-state";
import type { RunKind } from "../core/staging";
import type { Database } from "../store/database";
import { type RunFilter, whereOf } from "./filter";

/** One page of runs, newest first. */
export async function listRuns(db: Database, filter: RunFilter, { limit, cursor }: { limit: number; cursor?: string }) {
  const rows = await db.run.findMany({
    where: { ...whereOf(filter), id: { lt: cursor } },
    omit: { text: true, callerTokens: true, slot: true, turn: true, startedBy: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const items = rows.slice(0, limit).map((row) => ({
    ...row,
    status: row.status as Status,
    kind: row.kind as RunKind,
    via: row.via as Via | null,
    createdAt: row.createdAt.toISOString(),
  }));
  return { items, next: rows.length > limit ? items.at(-1)?.id : undefined };
}

/** The snapshots of an agent that have runs, newest first. */
export async function snapshotsOf(db: Database, agent: string) {
  const groups = await db.run.groupBy({
    by: ["snapshot"],
    where: { agent },
    _min: { createdAt: true },
    _max: { version: true },
    _count: true,
    orderBy: { _min: { createdAt: "desc" } },
    take: 100,
  });
  return groups.map(({ snapshot, _min, _max, _count }) => ({
    snapshot,
    version: _max.version,
    firstRunAt: _min.createdAt?.toISOString() ?? "",
    runs: _count,
  }));
}
