import type { Database } from "../store/database";
import { SLOT_MS } from "../store/run-rows";
import { type RunFilter, usesOf, whereOf } from "./filter";

/** With a tool in the filter, `errorRate` and `meanMs` are of that tool's calls. `cost` adds up the runs that have one. */
export type Figures = {
  runs: number;
  errorRate: number | null;
  meanMs: number | null;
  tokens: number;
  cost: number | null;
  unpriced: number;
};

const RUN_SUMS = {
  _count: { _all: true, error: true, cost: true },
  _sum: { workedMs: true, tokens: true, cost: true },
} as const;
const CALL_SUMS = { _count: true, _sum: { calls: true, errors: true, ms: true } } as const;

type RunSums = {
  _count: Record<"_all" | "error" | "cost", number>;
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

/** Figures over time, and by agent. Periods begin at `from`, rounded down to a quarter of an hour. */
export async function statsOf(db: Database, filter: RunFilter & { from: string; to: string }, periodMinutes: number) {
  const where = whereOf(filter);
  const { tool } = filter;
  const [bySlot, callsBySlot] = await Promise.all([
    db.run.groupBy({ by: ["slot", "agent"], where, ...RUN_SUMS }),

    tool ? db.toolUse.groupBy({ by: "slot", where: { ...usesOf(filter), run: where }, ...CALL_SUMS }) : undefined,
  ]);

  const start = Math.floor(Date.parse(filter.from) / SLOT_MS) * SLOT_MS;
  const width = periodMinutes * 60_000;
  function between(from: number, to: number): Figures {
    const within = ({ slot }: { slot: number }) => slot * SLOT_MS >= from && slot * SLOT_MS < to;
    return { ...figuresOfRuns(bySlot.filter(within)), ...(callsBySlot && figuresOfCalls(callsBySlot.filter(within))) };
  }
  const end = Date.parse(filter.to);
  const periods = Array.from({ length: Math.ceil((end - start) / width) }, (_, i) => {
    const [from, to] = [start + i * width, start + (i + 1) * width];
    return {
      from: new Date(Math.max(from, Date.parse(filter.from))).toISOString(),
      to: new Date(Math.min(to, end)).toISOString(),
      ...between(from, to),
    };
  });

  return {
    total: between(start, Infinity),
    periods,
    agents: [...new Set(bySlot.map(({ agent }) => agent))]
      .map((name) => ({ name, ...figuresOfRuns(bySlot.filter(({ agent }) => agent === name)) }))
      .sort(busiestFirst),
  };
}

/** Apart from the rest, since it reads a row for every tool of every run, and the charts should not wait for that. */
export async function toolStatsOf(db: Database, filter: RunFilter) {
  const groups = await db.toolUse.groupBy({
    by: "tool",
    where: { ...usesOf(filter), run: whereOf(filter) },
    ...CALL_SUMS,
  });
  return groups
    .map((group) => ({ name: group.tool, runs: group._count, ...figuresOfCalls([group]) }))
    .sort(busiestFirst);
}
