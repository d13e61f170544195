import type { Context } from "../../api/operation";
import { fold } from "../../core/run/fold";
import type { RunState } from "../../core/run/run-state";
import { answerReader, inNativeText } from "../../engine/replies/answer-so-far";
import type { CurrentRun } from "../../engine/runner/runner";
import { watch } from "../../engine/runner/watch";

const BROKE_OFF = "\n\n[The text above broke off, and does not count.]\n\n";

/** What an OpenAI client has been sent of a reply. Nothing can be taken back, so text is only ever added. */
export class StreamedText {
  sent = "";
  /** The end of `sent`, which the step that wrote it may still add to. */
  #open = { step: 0, text: "" };

  /** Yields the text for the user as the model writes it, until the run has ended or waits. It may stop short. */
  async *follow(context: Context, { id, state }: CurrentRun): AsyncGenerator<string> {
    const read = answerReader(await context.snapshots.load(state.started.snapshot));
    if (!read || state.ended) return;
    const rested = new AbortController();
    const updates = await watch(context, id, state.seq, rested.signal);
    const stop = () => rested.abort();
    context.runner.waitUntilIdle(id).then(stop, stop);

    let writing = { step: 0, text: "" };
    try {
      for await (const update of updates) {
        if ("event" in update) state = fold(state, update.event);
        else writing = { step: update.delta.step, text: read(update.delta) };
        const piece = writing.text && this.#advance(state, writing.step, writing.text);
        if (piece) yield piece;
      }
    } catch (error) {
      if (!rested.signal.aborted) throw error;
    }
  }

  /** What is left to send, now that the run's last word is known. */
  finish(state: RunState, text: string): string {
    return this.#advance(state, state.steps.length, text) ?? this.#add(BROKE_OFF + text);
  }

  /** The piece that brings the client up to a step's text, or nothing if what it has does not lead there. */
  #advance(state: RunState, step: number, text: string): string | undefined {
    const open = this.#open;
    if (open.text && step > open.step) {
      const earlier = state.steps[open.step];
      // Tokens can overtake the event that says how the step before them ended.
      if (!earlier && !state.ended) return undefined;
      if (earlier?.calls.length) {
        // What a model says beside its calls stays, as a paragraph of its own.
        this.#open = { step, text };
        return this.#add(`${remainder(inNativeText(earlier.reply.text), open.text) ?? ""}\n\n${text}`);
      }
    }
    const piece = remainder(text, open.text);
    if (piece === undefined) return undefined;
    this.#open = { step, text };
    return this.#add(piece);
  }

  #add(piece: string): string {
    this.sent += piece;
    return piece;
  }
}

const remainder = (text: string, start: string) => (text.startsWith(start) ? text.slice(start.length) : undefined);
