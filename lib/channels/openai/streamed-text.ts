import type { RunState } from "../../core/run/run-state";
import { answerInNativeText } from "../../engine/replies/answer-so-far";
import type { CurrentRun, RunServices } from "../../engine/runner/runner";
import { watchAnswer } from "../watch-answer";

const BROKE_OFF = "\n\n[The text above broke off, and does not count.]\n\n";

/** The text that was streamed to an OpenAI client. The protocol cannot retract text, so this class only appends. */
export class StreamedText {
  sent = "";
  /** The last part of `sent`, and the step that wrote it. That step may still add to it. */
  #current = { step: 0, text: "" };

  /** Yields the answer while the model writes it, until the run is idle. `finish` returns whatever is still missing. */
  async *follow(services: RunServices, run: CurrentRun): AsyncGenerator<string> {
    const idle = new AbortController();
    const stop = () => idle.abort();
    services.runner.waitUntilIdle(run.id).then(stop, stop);
    try {
      for await (const { state, answer } of watchAnswer(services, run, idle.signal)) {
        const piece = answer.text && this.#advance(state, answer.step, answer.text);
        if (piece) yield piece;
      }
    } catch (error) {
      if (!idle.signal.aborted) throw error;
    }
  }

  /** Returns what is left to send, given the run's final text. */
  finish(state: RunState, text: string): string {
    return this.#advance(state, state.steps.length, text) ?? this.#add(BROKE_OFF + text);
  }

  /** Returns the unsent part of a step's text, or undefined if that text does not continue what was sent. */
  #advance(state: RunState, step: number, text: string): string | undefined {
    const current = this.#current;
    if (current.text && step > current.step) {
      const earlier = state.steps[current.step];
      // A step's tokens can arrive before the event that ends the previous step.
      if (!earlier && !state.ended) return undefined;
      if (earlier?.calls.length) {
        // Text that the model wrote along with its tool calls is kept as a separate paragraph.
        this.#current = { step, text };
        return this.#add(`${remainder(answerInNativeText(earlier.reply.text), current.text) ?? ""}\n\n${text}`);
      }
    }
    const piece = remainder(text, current.text);
    if (piece === undefined) return undefined;
    this.#current = { step, text };
    return this.#add(piece);
  }

  #add(piece: string): string {
    this.sent += piece;
    return piece;
  }
}

const remainder = (text: string, start: string) => (text.startsWith(start) ? text.slice(start.length) : undefined);
