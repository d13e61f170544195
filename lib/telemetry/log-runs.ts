import { statusOf } from "../core/run-state";
import { kindOf } from "../core/staging";
import { logger } from "../log/logger";
import type { Activity, Commit } from "./activities";

/** Names, numbers and codes only: what was said stays in the run. */
export function logCommit({ id, events, state }: Commit, activities: Activity[]): void {
  const { agent, version, via, parent } = state.started;
  const kind = kindOf(state.started);
  const about = { run: id, agent };
  // A test has its own report, and one check can make thousands of runs.
  const [usual, unusual] = kind === "test" ? (["debug", "debug"] as const) : (["info", "warn"] as const);

  if (events[0]?.type === "started") logger.debug({ ...about, version, via, kind, parent }, "Run started");
  for (const activity of activities) {
    const outcome = { ...about, ms: Math.round(activity.end - activity.start), error: activity.error?.code };
    if (activity.kind === "call") logger.debug({ ...outcome, tool: activity.tool }, "Call finished");
    else if (activity.kind === "model") {
      const { type, model } = activity.attempt;
      if (type === "model-failed") logger[unusual]({ ...outcome, model: model.name }, "Model failed");
      else logger.debug({ ...outcome, model: model.name }, "Model replied");
    } else {
      const { status } = activity;
      const totals = { steps: state.steps.length, tokens: state.usage.input + state.usage.output, cost: state.cost };
      logger[status === "failed" ? unusual : usual]({ ...outcome, status, version, via, kind, ...totals }, "Run ended");
    }
  }
  if (statusOf(state) === "waiting") logger[usual](about, "Run waits for a person");
}
