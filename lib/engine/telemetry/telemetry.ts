import type { IncomingMessage, ServerResponse } from "node:http";
import { invalid } from "../../core/errors";
import { statusOf } from "../../core/run/run-state";
import { kindOf } from "../../core/run/staging";
import routes from "../../generated/routes.json";
import { LOG_LEVELS, logger, wantedLevel } from "../../platform/logger";
import type { Commit } from "../../store/runs/commit";
import { type GlobalStores, inProject } from "../../store/stores";
import { type Activity, activitiesOf } from "./activities";
import type { createMetrics } from "./metrics";
import { traceSettings } from "./trace-settings";

/** Logs only names, numbers and codes. Messages and results stay in the run's own log. */
export function logCommit({ id, events, state }: Commit, activities: Activity[]): void {
  const { agent, version, via, parent } = state.started;
  const kind = kindOf(state.started);
  const about = { run: id, agent };
  // A test has its own report, and one check can make thousands of runs.
  const [usual, unusual] = kind === "test" ? (["debug", "debug"] as const) : (["info", "warn"] as const);

  if (events[0]?.type === "started") logger.debug({ ...about, version, via, kind, parent }, "Run started");
  for (const activity of activities) {
    const fields = { ...about, ms: Math.round(activity.end - activity.start), error: activity.error?.code };
    if (activity.kind === "call") logger.debug({ ...fields, tool: activity.tool }, "Call finished");
    else if (activity.kind === "model") {
      const { type, model } = activity.attempt;
      if (type === "model-failed") logger[unusual]({ ...fields, model: model.name }, "Model failed");
      else logger.debug({ ...fields, model: model.name }, "Model replied");
    } else {
      const { status } = activity;
      const totals = { steps: state.steps.length, tokens: state.usage.input + state.usage.output, cost: state.cost };
      logger[status === "failed" ? unusual : usual]({ ...fields, status, version, via, kind, ...totals }, "Run ended");
    }
  }
  if (statusOf(state) === "waiting") logger[usual](about, "Run waits for a person");
}

const API_GROUPS = Object.values(routes).map((route) => `/api/v1/${route.split("/")[1]}`);

const GROUPS = new Set([
  ...API_GROUPS,
  "/api/health",
  "/api/auth",
  "/api",
  "/v1",
  "/mcp",
  "/hooks",
  "/metrics",
  "/samples",
]);

/** Maps a URL to one of a few fixed labels. The URL itself can be anything, and may hold a token. */
export function routeGroupOf(url: string): string {
  const segments = url.split(/[/?]/, 4);
  return [4, 3, 2].map((count) => segments.slice(0, count).join("/")).find((start) => GROUPS.has(start)) ?? "pages";
}

export type Telemetry = {
  observe(request: IncomingMessage, response: ServerResponse): void;
  /** With `projectId`, the metrics of runs cover only that project. */
  sendMetrics(response: ServerResponse, projectId?: string): Promise<void>;
  stop(): Promise<void>;
};

const METHODS = ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"];

/** The status that proxies use for a client that disconnected before the response. */
const CLIENT_LEFT = 499;

const logFailure = (err: unknown) => logger.error({ err }, "Telemetry could not be recorded");

/** Derives traces, metrics and log lines from the journal's commits. The runner does not depend on telemetry. */
export async function startTelemetry(stores: GlobalStores): Promise<Telemetry> {
  const { db, definitions, journal } = stores;
  if (!LOG_LEVELS.includes(wantedLevel())) throw invalid(`REINS_LOG_LEVEL: expected one of ${LOG_LEVELS.join(", ")}`);
  const settings = traceSettings();
  const traces = settings && (await import("./traces")).startTraces(settings);

  let loading: Promise<ReturnType<typeof createMetrics>> | undefined;
  const metrics = () => (loading ??= import("./metrics").then(({ createMetrics }) => createMetrics(db)));

  // Async, so that an error here cannot propagate into the journal.
  async function record(commit: Commit): Promise<void> {
    const activities = activitiesOf(inProject(stores, commit.state.started.projectId).catalog, commit);
    logCommit(commit, activities);
    if (activities.length === 0) return;
    traces?.record(commit, activities);
    (await metrics()).countCommit(commit, activities);
  }
  journal.commits.on("commit", (commit) => record(commit).catch(logFailure));

  return {
    observe({ method = "", url = "" }, response) {
      const began = performance.now();
      response.once("close", () => {
        const served = {
          method: METHODS.includes(method) ? method : "other",
          route: routeGroupOf(url),
          status: response.headersSent ? response.statusCode : CLIENT_LEFT,
          ms: Math.round((performance.now() - began) * 10) / 10,
        };
        logger.debug(served, "Request served");
        metrics()
          .then(({ countRequest }) => countRequest(served))
          .catch(logFailure);
      });
    },

    async sendMetrics(response, projectId) {
      const { contentType, text } = await metrics();
      const body = await text(definitions.projects().filter(({ id }) => id === (projectId ?? id)));
      response.writeHead(200, { "content-type": contentType, "cache-control": "no-store" }).end(body);
    },

    stop: async () => void (await traces?.stop()),
  };
}
