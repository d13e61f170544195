import { stringifyJson } from "../json/json";
import type { ApprovalRequest, Failure, ModelFailed, NewEvent, Stop } from "./events";
import { limitReached, stuck } from "./give-up";
import { type Call, NEEDS_INPUT, openCalls, ownSteps, type RunState, statusOf } from "./run-state";
import { mockFor, pickOf } from "./staging";

export type Next =
  | { do: "record"; event: NewEvent }
  | { do: "ask-model"; fallback: boolean; delayMs: number }
  | { do: "ask-person"; call: Call; reason: ApprovalRequest["reason"]; text: string }
  | { do: "call"; calls: Call[] }
  | { do: "nothing" };

const ATTEMPTS_PER_MODEL = 4;
const FIRST_BACKOFF_MS = 500;
const LONGEST_RETRY_WAIT_MS = 120_000;

const MAY_HAVE_HAPPENED = "It may or may not have taken effect. Do not repeat it: check, or tell the user.";

const WHY_IT_ASKS = {
  fork: "This is a fork, and its origin may have done so already.",
  "by-hand": "You are playing the model, but the call is real.",
};

const RESTORED = {
  code: "restored",
  message: "This run was unfinished in the backup that was restored. It may have gone further than its trace shows.",
};

/** What a run does now. It is asked only while nothing is in flight, so a call that is still started was interrupted. */
export function next(state: RunState): Next {
  if (state.ended) return { do: "nothing" };
  const open = openCalls(state);
  if (state.stopping) return windDown(open[0], state.stopping);
  if (statusOf(state) === "queued") return { do: "record", event: { type: "taken-up" } };
  if (open.length > 0) return advanceCalls(state, open);

  const last = state.steps.at(-1);
  const pick = state.started.firstDecision ? pickOf(last) : undefined;
  const output = pick ? `Picked ${pick.command.name}.` : last?.answer;
  if (last?.needsInput && !state.started.firstDecision) return fail({ code: NEEDS_INPUT, message: last.answer ?? "" });
  if (output !== undefined) return { do: "record", event: { type: "ended", status: "succeeded", output } };
  const error = stuck(state) ?? limitReached(state);
  if (error) return fail(error);
  return state.started.byHand ? { do: "nothing" } : askModel(state);
}

/** Whether it has ended, or waits for a person. */
export const isIdle = (state: RunState): boolean => next(state).do === "nothing";

const fail = (error: Failure): Next => ({ do: "record", event: { type: "ended", status: "failed", error } });

const refuse = (call: Call, content: string): Next => ({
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

function windDown(call: Call | undefined, { error, restored }: Stop): Next {
  if (!call) {
    const cancelled = { type: "ended", status: "cancelled", error: restored ? RESTORED : undefined } as const;
    return error ? fail(error) : { do: "record", event: cancelled };
  }
  if (restored)
    return refuse(call, `The data was restored from a backup older than this call's result. ${MAY_HAVE_HAPPENED}`);
  return mayHaveHappened(call)
    ? refuse(call, `The run was stopped after this call was sent. ${MAY_HAVE_HAPPENED}`)
    : refuse(call, "The run was stopped before this call finished.");
}

function advanceCalls(state: RunState, open: Call[]): Next {
  for (const call of open) {
    const obstacle = obstacleTo(state, call);
    if (obstacle) return obstacle;
  }
  const calls = open.filter((call) => call.phase !== "asking");
  return calls.length > 0 ? { do: "call", calls } : { do: "nothing" };
}

/** In a test nothing that may change something gets past this, and nobody is asked. */
function standInFor(state: RunState, call: Call): Next | undefined {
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

function obstacleTo(state: RunState, call: Call): Next | undefined {
  const { phase, rejection, decided, asked } = call;
  if (rejection) return refuse(call, rejection);
  const standIn = standInFor(state, call);
  if (standIn) return standIn;
  const staged = call.effect !== "read" && state.started.asksBeforeChanges;
  const question = staged ? `${call.question ?? `Run ${call.command.name}?`} ${WHY_IT_ASKS[staged]}` : call.question;
  if (phase === "requested" && question) return { do: "ask-person", call, reason: "confirm", text: question };
  if (phase === "started" && call.effect === "change") {
    return { do: "ask-person", call, reason: "outcome-unknown", text: "Reins stopped while this call was under way." };
  }
  // An inner agent's question is answered inside its own run, which then goes on.
  if (phase === "decided" && decided?.decision === "deny" && !asked?.inner) {
    const cause = decided.expired ? "Nobody decided before the question expired" : "A person denied this call";
    const told = mayHaveHappened(call)
      ? `This call was sent, but no answer came, and ${decided.expired ? "the question whether to send it again expired" : "a person chose not to send it again"}. ${MAY_HAVE_HAPPENED}`
      : `${cause}, so it did not run.`;
    const note = decided.note && `Their note: ${decided.note}`;
    return refuse(call, [asked?.restartsAgent && asked.text, told, note].filter(Boolean).join(" "));
  }
  return undefined;
}

function askModel(state: RunState): Next {
  const { failures, started } = state;
  const last = failures.at(-1);
  const fallback = (last ?? ownSteps(state).at(-1))?.fallback ?? false;
  if (!last) return { do: "ask-model", fallback, delayMs: 0 };

  // Some requests are not tried again but shortened, or sent without what was refused, which cannot go on for ever.
  const isChanged = ({ window, error }: ModelFailed) => window || /^model_(schema|summaries)_refused$/.test(error.code);
  const attempts = failures.filter((failure) => failure.fallback === last.fallback && !isChanged(failure)).length;
  const delayMs = last.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** (attempts - 1);
  if (last.retryable && attempts < ATTEMPTS_PER_MODEL && delayMs <= LONGEST_RETRY_WAIT_MS) {
    return { do: "ask-model", fallback, delayMs };
  }
  return started.hasFallback && !fallback ? { do: "ask-model", fallback: true, delayMs: 0 } : fail(last.error);
}
