import type { RunEvent, Started, Timed } from "./events";
import type { Call, RunState } from "./run-state";

export const initialState = (started: Timed<Started>): RunState => ({
  started,
  seq: 1,
  steps: [],
  failures: [],
  usage: { input: 0, output: 0, cached: 0 },
  cost: 0,
});

/** The state after one more event. Steps that did not change keep their identity, so views of them can be cached. */
export const fold = (state: RunState, event: RunEvent): RunState => ({
  ...state,
  ...changesOf(state, event),
  seq: state.seq + 1,
});

export function foldAll([first, ...rest]: readonly RunEvent[]): RunState {
  if (first?.type !== "started") throw new Error("A run's log begins with its started event.");
  return rest.reduce(fold, initialState(first));
}

function changesOf(state: RunState, event: RunEvent): Partial<RunState> {
  switch (event.type) {
    case "started":
      throw new Error("A run starts only once.");
    case "taken-up":
      return {};
    case "model-replied": {
      const { input = 0, output = 0, cached = 0 } = event.reply.usage ?? {};
      const { usage, cost, failures } = state;
      const calls = event.calls.map((call): Call => ({ ...call, phase: "requested" }));
      const taken = { steps: [...state.steps, { ...event, calls, failures }], failures: [] };
      // The steps that a fork copied already count toward the original run's usage.
      if (state.steps.length < (state.started.fork?.keep ?? 0)) return taken;
      return {
        ...taken,
        usage: { input: usage.input + input, output: usage.output + output, cached: usage.cached + cached },
        cost: cost === undefined || event.cost === undefined ? undefined : cost + event.cost,
      };
    }
    case "model-failed":
      return { failures: [...state.failures, event], window: event.window ?? state.window };
    case "call-judged":
      return changeCall(state, event.callId, () => ({ verdict: event.verdict }));
    case "confirmation-asked":
      return changeCall(state, event.callId, () => ({
        phase: "asking",
        asked: { ...event.question, seq: state.seq },
        decided: undefined,
        exchange: event.exchange,
      }));
    case "decided": {
      const { decision, body, note, by, expired } = event;
      return changeCall(state, event.callId, ({ asked, edited, verdict }) => ({
        phase: "decided",
        decided: { decision, body, note, by, expired },
        answered: true,
        edited: asked?.inner ? edited : (body ?? edited),
        verdict: body && !asked?.inner ? undefined : verdict,
      }));
    }
    case "call-started":
      return changeCall(state, event.callId, ({ innerRun, endedInnerRuns }) => ({
        phase: "started",
        innerRun: event.innerRun,
        endedInnerRuns:
          innerRun && innerRun !== event.innerRun ? [...(endedInnerRuns ?? []), innerRun] : endedInnerRuns,
      }));
    case "call-finished": {
      const { result, ms, found, file, spent, uncertain, supplied } = event;
      return changeCall(state, event.callId, (call) => ({
        phase: "finished",
        result,
        ms,
        found,
        file,
        spent,
        uncertain,
        supplied,
        exchange: supplied ? undefined : (event.exchange ?? call.exchange),
      }));
    }
    case "stop-requested":
      return { stopping: event };
    case "ended":
      return { ended: event };
  }
}

function changeCall({ steps }: RunState, callId: string, change: (call: Call) => Partial<Call>): Partial<RunState> {
  const step = steps.at(-1);
  if (!step) throw new Error(`No step holds the call ${callId}.`);
  const calls = step.calls.map((call) => (call.id === callId ? { ...call, ...change(call) } : call));
  return { steps: steps.with(-1, { ...step, calls }) };
}
