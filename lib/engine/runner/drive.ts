import { messageOf, ReinsError } from "../../core/errors";
import { isIdle, next } from "../../core/run/next";
import { logger } from "../../platform/logger";
import { StorageError } from "../../store/errors";
import type { Stores } from "../../store/stores";
import type { LiveRun } from "./live-run";
import { loadRunSetup, type RunSetup } from "./run-setup";
import { approvalRequestFor } from "./steps/approval-request";
import { askModel } from "./steps/ask-model";
import type { InnerRuns } from "./steps/inner-run";
import { judgeCall } from "./steps/judge-call";
import { makeCall } from "./steps/make-call";
import { withinTimeLimit } from "./time-limit";

/** Whether the run has nothing to do here: it is idle, or this process is giving it up. */
export const isDone = ({ log, signal }: LiveRun): boolean =>
  (signal.aborted && !log.state.stopping) || isIdle(log.state);

/** The loop. It continues from the end of the log, so it is the same for a new run, after a decision and after a crash. */
export async function drive(stores: Stores, inner: InnerRuns, run: LiveRun): Promise<void> {
  const { log } = run;
  let setup: RunSetup | undefined;
  while (!isDone(run)) {
    const step = next(log.state);
    try {
      if (step.do === "record") log.append(step.event);
      else if (!setup) setup = await loadRunSetup(stores, log.state);
      else if (step.do === "ask-model") await askModel(stores, run, setup, step);
      else if (step.do === "judge") await judgeCall(stores, log, setup.snapshot, step.call);
      else if (step.do === "ask-person") {
        const question = approvalRequestFor(stores.catalog, setup.snapshot, log.state.started, step.call, step);
        log.append({ type: "confirmation-asked", callId: step.call.id, question });
      } else if (step.do === "call") {
        const { snapshot } = setup;
        const calls = step.calls.map((call) => makeCall(stores, inner, run, snapshot, call));
        // The loop waits for every call before it handles the failure of any one.
        await withinTimeLimit(run, inner, Promise.allSettled(calls));
        await Promise.all(calls);
      }
    } catch (error) {
      if (log.failure || log.state.stopping || error instanceof StorageError) throw log.failure ?? error;
      if (!(error instanceof ReinsError)) logger.error({ err: error, run: log.id }, "A run met an unexpected error");
      const code = error instanceof ReinsError ? error.code : "internal_error";
      log.append({ type: "stop-requested", error: { code, message: messageOf(error) } });
    }
  }
}
