import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Started } from "../../core/run/events";
import { kindOf } from "../../core/run/staging";
import { droppedLines } from "../../platform/logger";
import type { Database } from "../../store/database";
import type { Commit } from "../../store/runs/commit";
import type { Activity } from "./activities";

/** The most agents, models and tools (each) that get their own time series. */
const MAX_NAMES = 200;

const WORK_SECONDS = [0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300];
const REQUEST_SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 5, 30];

const OPEN_STATUSES = ["queued", "running", "waiting"];

export type Served = { method: string; route: string; status: number; ms: number };

function bounded(): (name: string) => string {
  const names = new Set<string>();
  return (name) => {
    if (names.size < MAX_NAMES) names.add(name);
    return names.has(name) ? name : "(other)";
  };
}

export function createMetrics(db: Database) {
  const registry = new Registry();
  const named = (name: string, help: string, labelNames: string[]) => ({
    name: `reins_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const counter = (name: string, help: string, ...labels: string[]) =>
    new Counter(named(`${name}_total`, help, labels));
  const timer = (name: string, help: string, label: string, buckets = WORK_SECONDS) =>
    new Histogram({ ...named(`${name}_duration_seconds`, help, [label]), buckets });

  const runs = counter("runs", "Runs that ended.", "agent", "kind", "status");
  const runTime = timer("run", "From a run's start to its end, with any wait for a person.", "agent");
  const steps = counter("steps", "Replies of models.", "agent");
  const attempts = counter("model_requests", "Requests to models.", "model", "outcome");
  const modelTime = timer("model_request", "Time that a model took.", "model");
  const tokens = counter("tokens", "Tokens that providers reported. Cached ones are part of input.", "model", "type");
  const cost = counter("cost_dollars", "US dollars spent on models that have prices.", "agent", "model");
  const calls = counter(
    "tool_calls",
    "Calls of tools, without those that were mocked or rehearsed.",
    "tool",
    "outcome",
  );
  const callTime = timer("tool_call", "Time that a tool took.", "tool");
  const requests = counter("http_requests", "HTTP requests.", "method", "route", "status");
  const requestTime = timer("http_request", "Until a response ended, streams included.", "route", REQUEST_SECONDS);
  const dropped = counter("log_lines_dropped", "Log lines that nothing was reading.");
  const open = new Gauge(named("open_runs", "Runs that have not ended, in all processes together.", ["status"]));
  const labels = { agent: bounded(), model: bounded(), tool: bounded() };
  let watchesProcess = false;

  function count(activity: Activity, started: Started): void {
    const agent = labels.agent(started.agent);
    const seconds = (activity.end - activity.start) / 1000;
    const outcome = activity.error?.code ?? "ok";
    if (activity.kind === "run") {
      runs.inc({ agent, kind: kindOf(started), status: activity.status });
      runTime.observe({ agent }, seconds);
    } else if (activity.kind === "call") {
      if (activity.call.supplied) return;
      const tool = labels.tool(activity.tool);
      calls.inc({ tool, outcome });
      if (activity.call.ms !== undefined) callTime.observe({ tool }, seconds);
    } else {
      const { attempt } = activity;
      const model = labels.model(started.byHand ? "(by hand)" : attempt.model.name);
      attempts.inc({ model, outcome });
      modelTime.observe({ model }, seconds);
      if (attempt.type === "model-failed") return;
      steps.inc({ agent });
      if (attempt.cost) cost.inc({ agent, model }, attempt.cost);
      for (const type of ["input", "output", "cached"] as const)
        tokens.inc({ model, type }, attempt.reply.usage?.[type] ?? 0);
    }
  }

  return {
    contentType: registry.contentType,

    countCommit({ state: { started } }: Commit, activities: Activity[]): void {
      for (const activity of activities) count(activity, started);
    },

    countRequest({ method, route, status, ms }: Served): void {
      requests.inc({ method, route, status });
      requestTime.observe({ route }, ms / 1000);
    },

    async text(): Promise<string> {
      // These metrics sample the event loop and the garbage collector, so they start only at the first scrape.
      if (!watchesProcess) collectDefaultMetrics({ register: registry });
      watchesProcess = true;
      const rows = await db.run.groupBy({
        by: ["status"],
        where: { status: { in: OPEN_STATUSES }, parent: null },
        _count: true,
      });
      for (const status of OPEN_STATUSES) open.set({ status }, rows.find((row) => row.status === status)?._count ?? 0);
      dropped.reset();
      dropped.inc(droppedLines());
      return registry.metrics();
    },
  };
}
