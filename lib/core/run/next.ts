import { stringifyJson } from "../json/json";
import { LIMITS } from "../limits";
import { approvalNeededFor, needsVerdict } from "./approvals";
import type { ApprovalRequest, Decision, Failure, ModelFailed, NewEvent, Stop } from "./events";
import { limitReached, loopDetected } from "./give-up";
import { type Call, NEEDS_INPUT, openCalls, ownSteps, type RunState, statusOf } from "./run-state";
import { mockFor, pickedCallOf } from "./staging";

export type Next =
  | { do: "record"; event: NewEvent }
  | { do: "ask-model"; fallback: boolean; delayMs: number }
  | { do: "judge"; call: Call }
  | { do: "ask-person"; call: Call; reason: ApprovalRequest["reason"]; text: string }
  | { do: "call"; calls: Call[] }
  | { do: "nothing" };

const ATTEMPTS_PER_MODEL = 4;
const LONGEST_RETRY_WAIT_MS = 120_000;

const MAY_HAVE_HAPPENED = "It may or may not have taken effect. Do not repeat it: check, or tell the user.";

const RESTORED = {
  code: "restored",
  message: "This run was unfinished in the backup that was restored. It may have gone further than its trace shows.",
};

/**
 * Decides what a run does next. It is called only while no work is in flight, so a call that is still in the phase
 * "started" was interrupted.
 */
export function next(state: RunState): Next {
  if (state.ended) return { do: "nothing" };
  const open = openCalls(state);
  if (state.stopping) return finishStopping(open[0], state.stopping);
  if (statusOf(state) === "queued") return { do: "record", event: { type: "taken-up" } };
  if (open.length > 0) return advanceCalls(state, open);

  const last = state.steps.at(-1);
  const pick = state.started.firstDecision ? pickedCallOf(last) : undefined;
  const output = pick ? `Picked ${pick.command.name}.` : last?.answer;
  if (last?.needsInput && !state.started.firstDecision) return fail({ code: NEEDS_INPUT, message: last.answer ?? "" });
  if (output !== undefined) return { do: "record", event: { type: "ended", status: "succeeded", output } };
  const error = loopDetected(state) ?? limitReached(state);
  if (error) return fail(error);
  return state.started.byHand ? { do: "nothing" } : askModel(state);
}

/** Whether the run has ended or waits for a person. */
export const isIdle = (state: RunState): boolean => next(state).do === "nothing";

const fail = (error: Failure): Next => ({ do: "record", event: { type: "ended", status: "failed", error } });

const failCall = (call: Call, content: string): Next => ({
  do: "record",
  event: {
    type: "call-finished",
    callId: call.id,
    result: { isError: true, content },
    uncertain: mayHaveHappened(call) || undefined,
  },
});

const mayHaveHappened = (call: Call) =>
  (call.phase === "started" && call.effect !== "read") || call.asked?.reason === "outcome-unknown";

function finishStopping(call: Call | undefined, { error, restored }: Stop): Next {
  if (!call) {
    const cancelled = { type: "ended", status: "cancelled", error: restored ? RESTORED : undefined } as const;
    return error ? fail(error) : { do: "record", event: cancelled };
  }
  if (restored)
    return failCall(call, `The data was restored from a backup older than this call's result. ${MAY_HAVE_HAPPENED}`);
  return mayHaveHappened(call)
    ? failCall(call, `The run was stopped after this call was sent. ${MAY_HAVE_HAPPENED}`)
    : failCall(call, "The run was stopped before this call finished.");
}

function advanceCalls(state: RunState, open: Call[]): Next {
  for (const call of open) {
    const step = stepBeforeCall(state, call);
    if (step) return step;
  }
  const calls = open.filter((call) => call.phase !== "asking");
  return calls.length > 0 ? { do: "call", calls } : { do: "nothing" };
}

/**
 * In a test, supplies a call's result or stops the run. No call that may change something is made, and nobody is asked.
 */
function mockCall(state: RunState, call: Call): Next | undefined {
  const { test, firstDecision } = state.started;
  if (call.builtIn || !(test || firstDecision)) return undefined;
  const { name, body } = call.command;
  const mock = test && mockFor(state, test.mocks, call);
  const result = test ? mock?.result : { isError: false, content: "Not run: only the choice of tool was checked." };
  if (result)
    return {
      do: "record",
      event: { type: "call-finished", callId: call.id, result, file: mock?.file, supplied: "mock" },
    };
  if (test?.liveReads && call.effect === "read" && !call.question && !test.agentTools.includes(name)) return undefined;
  const message = `${name} was called with ${stringifyJson(body).slice(0, 1000)}, and the test has no mock for that.`;
  return { do: "record", event: { type: "stop-requested", error: { code: "unrecorded_call", message } } };
}

/** What must happen before a call can be made, or in its place. */
function stepBeforeCall(state: RunState, call: Call): Next | undefined {
  if (call.rejection) return failCall(call, call.rejection);
  const mocked = mockCall(state, call);
  if (mocked) return mocked;
  if (needsVerdict(call)) return { do: "judge", call };
  const approval = approvalNeededFor(state.started, call);
  if (approval) return { do: "ask-person", call, ...approval };
  const { phase, decided, asked } = call;
  // A decision on an inner agent's approval request is passed to the inner run, which then continues.
  if (phase === "decided" && decided?.decision === "deny" && !asked?.inner)
    return failCall(call, denialText(call, decided));
  return undefined;
}

/** What the model reads as the result of a denied call. */
function denialText(call: Call, { expired, note }: Decision): string {
  const cause = expired ? "Nobody decided before the question expired" : "A person denied this call";
  const explanation = mayHaveHappened(call)
    ? `This call was sent, but no answer came, and ${expired ? "the question whether to send it again expired" : "a person chose not to send it again"}. ${MAY_HAVE_HAPPENED}`
    : `${cause}, so it did not run.`;
  const { asked } = call;
  return [asked?.restartsAgent && asked.text, explanation, note && `Their note: ${note}`].filter(Boolean).join(" ");
}

function askModel(state: RunState): Next {
  const { failures, started } = state;
  const last = failures.at(-1);
  const fallback = (last ?? ownSteps(state).at(-1))?.fallback ?? false;
  if (!last) return { do: "ask-model", fallback, delayMs: 0 };

  // After some failures the request is shortened, or sent without the rejected option. That can happen only a limited
  // number of times, so it does not count as an attempt.
  const changesRequest = ({ window, error }: ModelFailed) =>
    window || /^model_(schema|summaries)_refused$/.test(error.code);
  const attempts = failures.filter((failure) => failure.fallback === last.fallback && !changesRequest(failure)).length;
  const delayMs = last.retryAfterMs ?? LIMITS.firstRetryMs * 2 ** (attempts - 1);
  if (last.retryable && attempts < ATTEMPTS_PER_MODEL && delayMs <= LONGEST_RETRY_WAIT_MS) {
    return { do: "ask-model", fallback, delayMs };
  }
  return started.hasFallback && !fallback ? { do: "ask-model", fallback: true, delayMs: 0 } : fail(last.error);
}
