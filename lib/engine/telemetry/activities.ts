import type { Failure, ModelFailed, ModelReplied, RunEvent, Timed } from "../../core/run/events";
import type { Call, RunState, Step } from "../../core/run/run-state";
import type { Catalog } from "../../store/definitions/catalog";
import type { Commit } from "../../store/runs/commit";

/** Something that a run has finished doing, with its times. Spans, metrics and log lines are all made from these. */
export type Activity = { start: number; end: number; error?: Failure } & (
  | { kind: "run"; status: string }
  | { kind: "model"; attempt: Timed<ModelReplied | ModelFailed>; seq: number; previous?: Step }
  | { kind: "call"; call: Call; tool: string }
);

export type Observer = (commit: Commit, activities: Activity[]) => void;

function failureOf({ result, rejection, decided, asked, ms, supplied }: Call): Failure | undefined {
  if (!result?.isError) return undefined;
  const message = result.content;
  if (rejection) return { code: "invalid_call", message };
  if (ms !== undefined || supplied) return { code: "tool_error", message };
  return { code: decided?.decision === "deny" && !asked?.inner ? "denied" : "stopped", message };
}

function activityOf(catalog: Catalog, state: RunState, event: RunEvent, seq: number): Activity | undefined {
  const end = event.at;
  switch (event.type) {
    case "ended":
      return { kind: "run", start: state.started.at, end, status: event.status, error: event.error };
    case "model-failed":
      return { kind: "model", start: end - event.ms, end, attempt: event, seq, error: event.error };
    case "model-replied": {
      const previous = state.steps[state.steps.findLastIndex(({ reply }) => reply === event.reply) - 1];
      const error = event.problem ? { code: "unusable_reply", message: event.problem } : undefined;
      return { kind: "model", start: end - event.ms, end, attempt: event, seq, previous, error };
    }
    case "call-finished": {
      const isIt = ({ id }: Call) => id === event.callId;
      const step = state.steps.findLast(({ calls }) => calls.some(isIt));
      const call = step?.calls.find(isIt);
      if (!step || !call) return undefined;
      // A tool name that the model invented is content, and would create any number of metric labels.
      const tool = call.rejection && !catalog.find("tool", call.command.name) ? "unknown" : call.command.name;
      // If an inner agent waited for a person, `ms` covers only the time after the decision.
      const start = call.asked?.inner ? step.at : end - (call.ms ?? 0);
      return { kind: "call", start, end, call, tool, error: failureOf(call) };
    }
    default:
      return undefined;
  }
}

export function activitiesOf(catalog: Catalog, { seq, events, state }: Commit): Activity[] {
  const { fork, at } = state.started;
  // Skip the events that a fork copied, because the original run already reported them.
  return events.flatMap((event, i) =>
    fork && event.at < at ? [] : (activityOf(catalog, state, event, seq + i) ?? []),
  );
}
