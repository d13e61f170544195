import { invalid } from "../../core/errors";
import type { Via } from "../../core/run/events";
import type { Status } from "../../core/run/run-state";
import { sumOfCosts } from "../../core/run/spending";
import type { RunKind } from "../../core/run/staging";
import type { Prisma, Run } from "../../generated/prisma/client";
import { actorNamer, knownActors } from "../../store/audit";
import type { Database } from "../../store/database";
import { type RunSelection, usesOf, whereOf } from "./filter";

type Page = { limit: number; cursor?: string };

const UNLISTED = { text: true, callerTokens: true, slot: true, turn: true } as const;

const cursorOf = ({ createdAt, id }: { createdAt: Date; id: string }) => `${createdAt.getTime()}_${id}`;

function before(cursor: string): Prisma.RunWhereInput {
  const [, time, id] = cursor.match(/^(\d{1,15})_(.+)$/) ?? [];
  if (!id) throw invalid("cursor: Expected the `next` of the page before.");
  const at = new Date(Number(time));
  return { createdAt: { lte: at }, OR: [{ createdAt: { lt: at } }, { id: { lt: id } }] };
}

async function rowsOf(db: Database, filter: RunSelection, { limit: take, cursor }: Page) {
  const where = { AND: [whereOf(filter), cursor ? before(cursor) : {}] };
  const orderBy = [{ createdAt: "desc" }, { id: "desc" }] satisfies Prisma.RunOrderByWithRelationInput[];
  if (!filter.tool) return db.run.findMany({ where, omit: UNLISTED, orderBy, take });
  // The query starts from ToolUse, so that finding a rarely called tool does not read every run.
  const uses = await db.toolUse.findMany({
    where: { ...usesOf(filter), run: where },
    select: { run: { omit: UNLISTED } },
    orderBy: [{ createdAt: "desc" }, { runId: "desc" }],
    take,
  });
  return uses.map(({ run }) => run);
}

async function conversationNames(db: Database, runs: { id: string; conversation: string }[]) {
  const ids = runs.flatMap(({ id, conversation }) => (conversation === id ? [] : conversation));
  const rows =
    ids.length > 0
      ? await db.conversation.findMany({ where: { id: { in: ids } }, select: { id: true, name: true } })
      : [];
  return new Map(rows.map(({ id, name }) => [id, name]));
}

/** Each run's cost with that of the agents that it called. Null where any part of it is unknown. */
async function totalCosts(
  db: Database,
  runs: { id: string; cost: number | null }[],
): Promise<Map<string, number | null>> {
  const totals = new Map(runs.map(({ id, cost }) => [id, cost]));
  if (runs.length === 0) return totals;
  const inner = await db.run.findMany({
    where: { parent: { in: [...totals.keys()] } },
    select: { id: true, parent: true, cost: true },
  });
  const innerTotals = await totalCosts(db, inner);
  for (const { id, parent } of inner)
    totals.set(parent as string, sumOfCosts(totals.get(parent as string), innerTotals.get(id)) ?? null);
  return totals;
}

const userOf = ({ userIssuer: issuer, userId: id, userName, userEmail }: Omit<Run, keyof typeof UNLISTED>) =>
  issuer && id ? { issuer, id, name: userName ?? undefined, email: userEmail ?? undefined } : null;

/** One page of runs, newest first. */
export async function listRuns(db: Database, filter: RunSelection, { limit, cursor }: Page) {
  const rows = await rowsOf(db, filter, { limit: limit + 1, cursor });
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const named = await actorNamer(db);
  const page = rows.slice(0, limit);
  const [names, totals] = await Promise.all([conversationNames(db, page), totalCosts(db, page)]);
  const items = page.map((row) => ({
    ...row,
    conversation: names.get(row.conversation) ?? row.conversation,
    unmetered: row.unmetered ?? false,
    totalCost: totals.get(row.id) ?? null,
    status: row.status as Status,
    kind: row.kind as RunKind,
    via: row.via as Via | null,
    startedBy: row.startedBy ? named(row.startedBy) : null,
    user: userOf(row),
    createdAt: row.createdAt.toISOString(),
  }));
  return { items, next: last && cursorOf(last) };
}

/** The people, keys and triggers that have started a run. */
export async function startersOf(db: Database, projectId: string) {
  const known = await knownActors(db);
  const runs = await Promise.all(
    known.map(({ id }) => db.run.findFirst({ where: { startedBy: id, projectId }, select: { id: true } })),
  );
  return known.filter((_, place) => runs[place]);
}

/** The snapshots with which an agent has run, newest first. They include both published versions and drafts. */
export async function snapshotsOf(db: Database, agentId: string) {
  const groups = await db.run.groupBy({
    by: ["snapshot", "version"],
    where: { agentId },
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
