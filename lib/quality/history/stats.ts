import type { Catalog } from "../../store/definitions/catalog";
import { SLOT_MS } from "../../store/runs/run-rows";
import type { Stores } from "../../store/stores";
import { type RunSelection, usesOf, whereOf } from "./filter";
import { type Period, periodsOf } from "./periods";

/** With a tool in the filter, `errorRate` and `meanMs` are of that tool's calls. `cost` adds up the runs that have one. */
export type Figures = {
  runs: number;
  errorRate: number | null;
  meanMs: number | null;
  tokens: number;
  cost: number | null;
  unpriced: number;
  /** How many runs used more tokens than were reported. */
  unmetered: number;
};

const RUN_SUMS = {
  _count: { _all: true, error: true, cost: true, unmetered: true },
  _sum: { workedMs: true, tokens: true, cost: true },
} as const;
const CALL_SUMS = { _count: true, _sum: { calls: true, errors: true, ms: true } } as const;

type RunSums = {
  _count: Record<"_all" | "error" | "cost" | "unmetered", number>;
  _sum: Record<"workedMs" | "tokens" | "cost", number | null>;
};
type CallSums = { _sum: Record<"calls" | "errors" | "ms", number | null> };

const total = <Group>(groups: Group[], of: (group: Group) => number | null) =>
  groups.reduce((sum, group) => sum + (of(group) ?? 0), 0);
const share = (part: number, whole: number) => (whole > 0 ? part / whole : null);

function figuresOfRuns(groups: RunSums[]): Figures {
  const runs = total(groups, ({ _count }) => _count._all);
  const priced = total(groups, ({ _count }) => _count.cost);
  return {
    runs,
    errorRate: share(
      total(groups, ({ _count }) => _count.error),
      runs,
    ),
    meanMs: share(
      total(groups, ({ _sum }) => _sum.workedMs),
      runs,
    ),
    tokens: total(groups, ({ _sum }) => _sum.tokens),
    cost: priced > 0 ? total(groups, ({ _sum }) => _sum.cost) : null,
    unpriced: runs - priced,
    unmetered: total(groups, ({ _count }) => _count.unmetered),
  };
}

function figuresOfCalls(groups: CallSums[]) {
  const calls = total(groups, ({ _sum }) => _sum.calls);
  return {
    calls,
    errorRate: share(
      total(groups, ({ _sum }) => _sum.errors),
      calls,
    ),
    meanMs: share(
      total(groups, ({ _sum }) => _sum.ms),
      calls,
    ),
  };
}

const busiestFirst = (a: { runs: number }, b: { runs: number }) => b.runs - a.runs;

/** Groups by the name that an agent or tool has now. A deleted one is listed separately from another that took its name. */
function byName<Group>(
  catalog: Catalog,
  kind: "agent" | "tool",
  groups: Group[],
  of: (group: Group) => [string | null, string],
) {
  const named = new Map<string, { name: string; deleted?: boolean; groups: Group[] }>();
  for (const group of groups) {
    const [id, then] = of(group);
    const present = catalog.withId(kind, id ?? undefined);
    const key = present?.id ?? `/${then}`;
    const entry = named.get(key) ?? {
      name: present?.name ?? then,
      deleted: (id !== null && !present) || undefined,
      groups: [],
    };
    entry.groups.push(group);
    named.set(key, entry);
  }
  return [...named.values()];
}

/** Figures over time, and by agent. */
export async function statsOf({ db, catalog }: Stores, selection: RunSelection & Period) {
  const where = whereOf(selection);
  const [bySlot, callsBySlot] = await Promise.all([
    db.run.groupBy({ by: ["slot", "agentId", "agent"], where, ...RUN_SUMS }),
    selection.tool
      ? db.toolUse.groupBy({ by: "slot", where: { ...usesOf(selection), run: where }, ...CALL_SUMS })
      : undefined,
  ]);

  function between(from: number, to: number): Figures {
    const within = ({ slot }: { slot: number }) => slot * SLOT_MS >= from && slot * SLOT_MS < to;
    return { ...figuresOfRuns(bySlot.filter(within)), ...(callsBySlot && figuresOfCalls(callsBySlot.filter(within))) };
  }
  return {
    total: between(-Infinity, Infinity),
    periods: periodsOf(selection).map(({ from, to }) => ({
      from: new Date(Math.max(from, Date.parse(selection.from))).toISOString(),
      to: new Date(Math.min(to, Date.parse(selection.to))).toISOString(),
      ...between(from, to),
    })),
    agents: byName(catalog, "agent", bySlot, ({ agentId, agent }) => [agentId, agent])
      .map(({ groups, ...agent }) => ({ ...agent, ...figuresOfRuns(groups) }))
      .sort(busiestFirst),
  };
}

/** This is a separate request, because it reads a row for every tool of every run, and the charts should not wait for it. */
export async function toolStatsOf({ db, catalog }: Stores, selection: RunSelection) {
  const uses = await db.toolUse.groupBy({
    by: ["toolId", "tool"],
    where: { ...usesOf(selection), run: whereOf(selection) },
    ...CALL_SUMS,
  });
  return byName(catalog, "tool", uses, ({ toolId, tool }) => [toolId, tool])
    .map(({ groups, ...tool }) => ({ ...tool, runs: total(groups, ({ _count }) => _count), ...figuresOfCalls(groups) }))
    .sort(busiestFirst);
}
