import { fold } from "../core/run/fold";
import type { RunState } from "../core/run/run-state";
import { answerReader } from "../engine/replies/answer-so-far";
import type { CurrentRun } from "../engine/runner/runner";
import { watch } from "../engine/runner/watch";
import type { Stores } from "../store/stores";

type AnswerUpdate = {
  /** Whether an event was appended to the run's log, or the model wrote more tokens. */
  cause: "event" | "tokens";
  state: RunState;
  /** The text for the user in the latest reply so far. It starts again when a step is retried or the next begins. */
  answer: { step: number; text: string };
};

/**
 * Follows a run from the given state until it ends, and reads its answer while the model writes it. If the agent's
 * answer cannot be streamed, only events cause updates. Throws an AbortError when `signal` fires.
 */
export async function* watchAnswer(
  stores: Stores,
  { id, state }: Pick<CurrentRun, "id" | "state">,
  signal: AbortSignal,
): AsyncGenerator<AnswerUpdate> {
  if (state.ended) return;
  const read = answerReader(await stores.snapshots.load(state.started.snapshot));
  let answer = { step: 0, text: "" };
  for await (const update of await watch(stores, id, state.seq, signal)) {
    if ("event" in update) {
      state = fold(state, update.event);
      yield { cause: "event", state, answer };
    } else if (read) {
      answer = { step: update.delta.step, text: read(update.delta) };
      yield { cause: "tokens", state, answer };
    }
  }
}
