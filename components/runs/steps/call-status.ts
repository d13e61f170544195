import type { Call, Status, Step } from "@/lib/core/run/run-state";

export function statusOfCall({ phase, result }: Call): Status {
  if (result) return result.isError ? "failed" : "succeeded";
  return phase === "asking" ? "waiting" : "running";
}

export type Activity = Map<string, { status: Status; current: boolean }>;

/**
 * Each called tool's status after these steps. A tool that failed stays marked, except while it runs or waits again.
 */
export function activityOf(steps: readonly Step[]): Activity {
  const activity: Activity = new Map();
  for (const step of steps) {
    for (const call of step.calls) {
      const status = statusOfCall(call);
      const failedBefore = activity.get(call.command.name)?.status === "failed";
      activity.set(call.command.name, {
        status: failedBefore && status === "succeeded" ? "failed" : status,
        current: step === steps.at(-1),
      });
    }
  }
  return activity;
}
