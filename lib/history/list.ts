import type { Via } from "../core/events";
import { invalid } from "../core/refusal";
import type { Status } from "../core/run-state";
import type { RunKind } from "../core/staging";
import type { Prisma } from "../generated/prisma/client";
import { actorNamer, knownActors } from "../store/actors";
import type { Database } from "../store/database";
import { type RunFilter, usesOf, whereOf } from "./filter";

type Page = { limit: number; cursor?: string };

const UNLISTED = { text: true, callerTokens: true, slot: true, turn: true } as const;

const cursorOf = ({ createdAt, id }: { createdAt: Date; id: string }) => `${createdAt.getTime()}_${id}`;

function before(cursor: string): Prisma.RunWhereInput {
  const [, time, id] = cursor.match(/^(\d{1,15})_(.+)$/) ?? [];
  if (!id) throw invalid("cursor: Expected the `next` of the page before.");
  const at = new Date(Number(time));
  return { createdAt: { lte: at }, OR: [{ createdAt: { lt: at } }, { id: { lt: id } }] };
}

async function rowsOf(db: Database, filter: RunFilter, { limit: take, cursor }: Page) {
  const where = { AND: [whereOf(filter), cursor ? before(cursor) : {}] };
  const orderBy = [{ createdAt: "desc" }, { id: "desc" }] satisfies Prisma.RunOrderByWithRelationInput[];
  if (!filter.tool) return db.run.findMany({ where, omit: UNLISTED, orderBy, take });
  // From the tool's side, so that one that is seldom called is found without reading every run.
  const uses = await db.toolUse.findMany({
    where: { ...usesOf(filter), run: where },
    select: { run: { omit: UNLISTED } },
    orderBy: [{ createdAt: "desc" }, { runId: "desc" }],
    take,
  });
  return uses.map(({ run }) => run);
}

/** One page of runs, newest first. */
export async function listRuns(db: Database, filter: RunFilter, { limit, cursor }: Page) {
  const rows = await rowsOf(db, filter, { limit: limit + 1, cursor });
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const named = await actorNamer(db);
  const items = rows.slice(0, limit).map((row) => ({
    ...row,
    status: row.status as Status,
    kind: row.kind as RunKind,
    via: row.via as Via | null,
    startedBy: row.startedBy ? named(row.startedBy) : null,
    createdAt: row.createdAt.toISOString(),
  }));
  return { items, next: last && cursorOf(last) };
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
