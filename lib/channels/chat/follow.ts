import type { ChatUpdate } from "../../core/chat";
import { sameJson } from "../../core/json/json";
import { fold } from "../../core/run/fold";
import { answerReader } from "../../engine/replies/answer-so-far";
import type { CurrentRun, RunServices } from "../../engine/runner/runner";
import { watch } from "../../engine/runner/watch";
import { turnOf } from "./turn";

/** A turn as it is now, and then each change to it until it ends. */
export async function* follow(
  services: RunServices,
  { id, state }: CurrentRun,
  signal: AbortSignal,
): AsyncGenerator<ChatUpdate> {
  let turn = await turnOf(services, { id, state });
  yield { turn };
  if (state.ended) return;

  const read = answerReader(await services.snapshots.load(state.started.snapshot));
  let shown = "";
  for await (const update of await watch(services, id, state.seq, signal)) {
    if ("event" in update) {
      state = fold(state, update.event);
      const changed = await turnOf(services, { id, state });
      if (!sameJson(changed, turn)) yield { turn: changed };
      turn = changed;
    } else if (read) {
      const answer = read(update.delta);
      const from = answer.startsWith(shown) ? shown.length : 0;
      if (answer !== shown) yield { writing: { from, text: answer.slice(from) } };
      shown = answer;
    }
  }
}
