import type { Failure, NewEvent, Question, Stop } from "./events";
import { limitReached, stuck } from "./give-up";
import { type Call, openCalls, type RunState } from "./run-state";

export type Next =
  | { do: "record"; event: NewEvent }
  | { do: "ask-model"; fallback: boolean; delayMs: number }
  | { do: "ask-person"; call: Call; reason: Question["reason"]; text: string }
  | { do: "call"; calls: Call[] }
  | { do: "nothing" };

const ATTEMPTS_PER_MODEL = 4;
const FIRST_BACKOFF_MS = 500;
const LONGEST_RETRY_WAIT_MS = 120_000;

const MAY_HAVE_HAPPENED = "It may or may not have taken effect. Do not repeat it: check, or tell the user.";

const RESTORED = {
  code: "restored",
  message: "This run was unfinished in the backup that was restored. It may have gone further than its trace shows.",
};

/** What a run does now. It is asked only while nothing is in flight, so a call that is still started was interrupted. */
export function next(state: RunState): Next {
  if (state.ended) return { do: "nothing" };
  const open = openCalls(state);
  if (state.stopping) return windDown(open[0], state.stopping);
  if (open.length > 0) return advanceCalls(open);

  const output = state.steps.at(-1)?.answer;
  if (output !== undefined) return { do: "record", event: { type: "ended", status: "succeeded", output } };
  const error = stuck(state) ?? limitReached(state);
  return error ? fail(error) : askModel(state);
}

const fail = (error: Failure): Next => ({ do: "record", event: { type: "ended", status: "failed", error } });

const refuse = (call: Call, content: string): Next => ({
  do: "record",
  event: { type: "call-finished", callId: call.id, result: { isError: true, content } },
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

function advanceCalls(open: Call[]): Next {
  for (const call of open) {
    const obstacle = obstacleTo(call);
    if (obstacle) return obstacle;
  }
  const calls = open.filter((call) => call.phase !== "asking");
  return calls.length > 0 ? { do: "call", calls } : { do: "nothing" };
}

function obstacleTo(call: Call): Next | undefined {
  const { phase, rejection, question, decided, asked } = call;
  if (rejection) return refuse(call, rejection);
  if (phase === "requested" && question) return { do: "ask-person", call, reason: "confirm", text: question };
  if (phase === "started" && call.effect === "change") {
    return { do: "ask-person", call, reason: "outcome-unknown", text: "Reins stopped while this call was under way." };
  }
  // An inner agent's question is answered inside its own run, which then goes on.
  if (phase === "decided" && decided?.decision === "deny" && !asked?.inner) {
    const outcome = mayHaveHappened(call)
      ? `This call was sent, but no answer came, and a person chose not to send it again. ${MAY_HAVE_HAPPENED}`
      : "A person denied this call, so it did not run.";
    return refuse(call, decided.note ? `${outcome} Their note: ${decided.note}` : outcome);
  }
  return undefined;
}

function askModel({ failures, steps, started }: RunState): Next {
  const last = failures.at(-1);
  const fallback = (last ?? steps.at(-1))?.fallback ?? false;
  if (!last) return { do: "ask-model", fallback, delayMs: 0 };

  // A request that was too long is not tried again but shortened, which cannot go on for ever.
  const attempts = failures.filter((failure) => failure.fallback === last.fallback && !failure.window).length;
  const delayMs = last.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** (attempts - 1);
  if (last.retryable && attempts < ATTEMPTS_PER_MODEL && delayMs <= LONGEST_RETRY_WAIT_MS) {
    return { do: "ask-model", fallback, delayMs };
  }
  return started.hasFallback && !fallback ? { do: "ask-model", fallback: true, delayMs: 0 } : fail(last.error);
}
