import type { Context } from "../../api/operation";
import { answerSoFar, STREAMED_LENGTH } from "../../chat/answer-so-far";
import type { Snapshot } from "../../core/snapshot";
import type { RunAt } from "../../runner/runner";
import { watch } from "../../runner/watch";

/** How to tell the answer in a reply that is still arriving. Nothing where only the whole reply shows that. */
function readerFor({ protocol, outputSchema, tools }: Snapshot): ((reply: string) => string) | undefined {
  // An answer that does not fit its schema is sent back for repair.
  if (outputSchema) return undefined;
  if (protocol === "command") return answerSoFar;
  // Text that calls follow is thoughts, and so is text in <think>.
  return tools.length > 0 ? undefined : (reply) => (/^\s*(<|$)/.test(reply) ? "" : reply);
}

/** The answer as the model writes it, until the run has ended or waits. It may stop short, or give nothing. */
export async function* answerPieces(context: Context, { id, state }: RunAt): AsyncGenerator<string> {
  const answerIn = readerFor(await context.snapshots.load(state.started.snapshot));
  if (!answerIn || state.ended) return;
  const rested = new AbortController();
  const updates = await watch(context, id, state.seq, rested.signal);
  const stop = () => rested.abort();
  context.runner.rest(id).then(stop, stop);

  let reply = { place: "", text: "" };
  let sent = "";
  try {
    for await (const update of updates) {
      if (!("delta" in update)) continue;
      const { step, attempt, text = "" } = update.delta;
      const place = `${step}/${attempt}`;
      reply = { place, text: (reply.place === place ? reply.text : "") + text };
      if (reply.text.length > STREAMED_LENGTH) continue;
      // Half of a surrogate pair would not survive in every client.
      const answer = answerIn(reply.text).replace(/[\ud800-\udbff]$/, "");
      if (answer === sent || !answer.startsWith(sent)) continue;
      yield answer.slice(sent.length);
      sent = answer;
    }
  } catch (error) {
    if (!rested.signal.aborted) throw error;
  }
}
