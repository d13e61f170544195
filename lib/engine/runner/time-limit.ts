import { timeLimitReached } from "../../core/run/give-up";
import { openCalls, type RunState, workedMs } from "../../core/run/run-state";
import type { LiveRun } from "./live-run";
import type { InnerRuns } from "./steps/inner-run";

export function timeLeft(state: RunState): number | undefined {
  const { maxSeconds } = state.started.limits;
  // Timers can fire a little early. The extra 5 ms makes sure that the limit has passed.
  return maxSeconds && Math.max(0, Math.ceil(maxSeconds * 1000 - workedMs(state))) + 5;
}

/** Stops a run whose time runs out during its calls. A change is left to finish, so that its outcome is known. */
export async function withinTimeLimit(run: LiveRun, inner: InnerRuns, calls: Promise<unknown>): Promise<void> {
  const { log } = run;
  function stop() {
    if (log.failure || log.state.stopping) return;
    log.append({ type: "stop-requested", error: timeLimitReached(log.state) });
    run.interrupt();
    // An inner run that does not exist yet will never be created, so that error is ignored.
    for (const { innerRun } of openCalls(log.state)) if (innerRun) inner.cancel(innerRun).catch(() => {});
  }
  const left = timeLeft(log.state);
  const timer = left && setTimeout(stop, left);
  await calls;
  clearTimeout(timer);
}
