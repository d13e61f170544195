import type { IncomingMessage, ServerResponse } from "node:http";
import { invalid } from "../core/refusal";
import { LOG_LEVELS, logger, wantedLevel } from "../log/logger";
import type { Stores } from "../runner/live-run";
import { activitiesOf, type Commit } from "./activities";
import { logCommit } from "./log-runs";
import type { createMetrics } from "./metrics";
import { routeGroupOf } from "./route-group";
import { traceSettings } from "./trace-settings";

export type Telemetry = {
  observe(request: IncomingMessage, response: ServerResponse): void;
  sendMetrics(response: ServerResponse): Promise<void>;
  stop(): Promise<void>;
};

const METHODS = ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"];

/** The status by which proxies report a client that left before its answer. */
const CLIENT_LEFT = 499;

const complain = (err: unknown) => logger.error({ err }, "Telemetry could not be recorded");

/** Traces, metrics and log lines, all read off what the journal has committed. The runner knows nothing of them. */
export async function startTelemetry({ db, catalog, journal }: Stores): Promise<Telemetry> {
  if (!LOG_LEVELS.includes(wantedLevel())) throw invalid(`REINS_LOG_LEVEL: expected one of ${LOG_LEVELS.join(", ")}`);
  const settings = traceSettings();
  const traces = settings && (await import("./traces")).startTraces(settings);

  let loading: Promise<ReturnType<typeof createMetrics>> | undefined;
  const metrics = () => (loading ??= import("./metrics").then(({ createMetrics }) => createMetrics(db)));

  // Being async, it cannot throw into the journal.
  async function record(commit: Commit): Promise<void> {
    const activities = activitiesOf(catalog, commit);
    logCommit(commit, activities);
    if (activities.length === 0) return;
    traces?.record(commit, activities);
    (await metrics()).countCommit(commit, activities);
  }
  journal.commits.on("commit", (commit) => record(commit).catch(complain));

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
          .catch(complain);
      });
    },

    async sendMetrics(response) {
      const { contentType, text } = await metrics();
      const body = await text();
      response.writeHead(200, { "content-type": contentType, "cache-control": "no-store" }).end(body);
    },

    stop: async () => void (await traces?.stop()),
  };
}
