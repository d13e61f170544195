import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { FIRST_PROJECT, type Project } from "../../core/projects";
import type { Started } from "../../core/run/events";
import { OPEN_STATUSES } from "../../core/run/run-state";
import { kindOf } from "../../core/run/staging";
import { droppedLines } from "../../platform/logger";
import type { Database } from "../../store/database";
import type { Commit } from "../../store/runs/commit";
import type { Activity } from "./activities";

/** The most agents, models and tools (each) that get their own time series. */
const MAX_NAMES = 200;

const WORK_SECONDS = [0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 300];
const REQUEST_SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 5, 30];

export type Served = { method: string; route: string; status: number; ms: number };

function bounded(): (name: string) => string {
  const names = new Set<string>();
  return (name) => {
    if (names.size < MAX_NAMES) names.add(name);
    return names.has(name) ? name : "(other)";
  };
}

/**
 * Series are counted by project id, which survives a rename. This keeps those of the given projects, and shows their
 * names. The first project gets no label, so that an installation with one project has none.
 */
function forProjects(text: string, projects: Project[]): string {
  const names = new Map(projects.map(({ id, name }) => [id, name]));
  return text.replace(/^(\w+\{(?:le="[^"]*",)?)project="(\w+)",(.*\n)/gm, (_, start, id, rest) => {
    if (!names.has(id)) return "";
    return id === FIRST_PROJECT ? start + rest : `${start}project=${JSON.stringify(names.get(id))},${rest}`;
  });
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
  const timer = (name: string, help: string, labels: string[], buckets = WORK_SECONDS) =>
    new Histogram({ ...named(`${name}_duration_seconds`, help, labels), buckets });

  const runs = counter("runs", "Runs that ended.", "project", "agent", "kind", "status");
  const runTime = timer("run", "From a run's start to its end, with any wait for a person.", ["project", "agent"]);
  const steps = counter("steps", "Replies of models.", "project", "agent");
  const attempts = counter("model_requests", "Requests to models.", "project", "model", "outcome");
  const modelTime = timer("model_request", "Time that a model took.", ["project", "model"]);
  const tokens = counter(
    "tokens",
    "Tokens that providers reported. Cached ones are part of input.",
    "project",
    "model",
    "type",
  );
  const cost = counter("cost_dollars", "US dollars spent on models that have prices.", "project", "agent", "model");
  const calls = counter(
    "tool_calls",
    "Calls of tools, without those that were mocked or rehearsed.",
    "project",
    "tool",
    "outcome",
  );
  const callTime = timer("tool_call", "Time that a tool took.", ["project", "tool"]);
  const requests = counter("http_requests", "HTTP requests.", "method", "route", "status");
  const requestTime = timer("http_request", "Until a response ended, streams included.", ["route"], REQUEST_SECONDS);
  const dropped = counter("log_lines_dropped", "Log lines that nothing was reading.");
  const open = new Gauge(
    named("open_runs", "Runs that have not ended, in all processes together.", ["project", "status"]),
  );
  const labels = { agent: bounded(), model: bounded(), tool: bounded() };
  let watchesProcess = false;

  function count(activity: Activity, started: Started): void {
    const project = started.projectId ?? FIRST_PROJECT;
    const agent = labels.agent(started.agent);
    const seconds = (activity.end - activity.start) / 1000;
    const outcome = activity.error?.code ?? "ok";
    if (activity.kind === "run") {
      runs.inc({ project, agent, kind: kindOf(started), status: activity.status });
      runTime.observe({ project, agent }, seconds);
    } else if (activity.kind === "call") {
      if (activity.call.supplied) return;
      const tool = labels.tool(activity.tool);
      calls.inc({ project, tool, outcome });
      if (activity.call.ms !== undefined) callTime.observe({ project, tool }, seconds);
    } else {
      const { attempt } = activity;
      const model = labels.model(started.byHand ? "(by hand)" : attempt.model.name);
      attempts.inc({ project, model, outcome });
      modelTime.observe({ project, model }, seconds);
      if (attempt.type === "model-failed") return;
      steps.inc({ project, agent });
      if (attempt.cost) cost.inc({ project, agent, model }, attempt.cost);
      for (const type of ["input", "output", "cached"] as const)
        tokens.inc({ project, model, type }, attempt.reply.usage?.[type] ?? 0);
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

    async text(projects: Project[]): Promise<string> {
      // These metrics sample the event loop and the garbage collector, so they start only at the first scrape.
      if (!watchesProcess) collectDefaultMetrics({ register: registry });
      watchesProcess = true;
      const rows = await db.run.groupBy({
        by: ["projectId", "status"],
        where: { status: { in: OPEN_STATUSES }, parent: null },
        _count: true,
      });
      for (const { id: project } of projects) {
        for (const status of OPEN_STATUSES)
          open.set(
            { project, status },
            rows.find((row) => row.projectId === project && row.status === status)?._count ?? 0,
          );
      }
      dropped.reset();
      dropped.inc(droppedLines());
      return forProjects(await registry.metrics(), projects);
    },
  };
}
