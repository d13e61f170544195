import { LRUCache } from "lru-cache";
import type { Delta } from "../../core/run/events";
import type { Notification, Piece } from "../notifications";

type Reply = Required<Delta>;

/** A piece of this many characters fits into one notification, even if every character is escaped. */
const PIECES = /.{1,1000}/gsu;

/** The reply that each run's model is streaming now, in this process or in another. It is never stored. */
export class PartialReplies {
  readonly #own = new Map<string, Reply & { sent: { text: number; reasoning: number } }>();
  readonly #withUnsentText = new Set<string>();
  readonly #received = new LRUCache<string, Reply & { from: string }>({ max: 10_000 });
  #onUnsentText?: () => void;

  constructor(private readonly emit: (run: string, delta: Delta) => void) {}

  /** Where there are other processes, the listener sends them what `takeUnsent` returns. */
  onUnsentText(listener: () => void): void {
    this.#onUnsentText = listener;
  }

  /** For a client that starts watching in the middle of a reply. It may belong to a step that has ended. */
  soFar(run: string): Reply | undefined {
    const reply = this.#own.get(run) ?? this.#received.get(run);
    return reply && { step: reply.step, attempt: reply.attempt, text: reply.text, reasoning: reply.reasoning };
  }

  /** Starts a reply, and returns the function that adds text to it. */
  begin(run: string, step: number, attempt: number): (delta: Pick<Delta, "text" | "reasoning">) => void {
    const reply = { step, attempt, text: "", reasoning: "", sent: { text: 0, reasoning: 0 } };
    this.#own.set(run, reply);
    return (delta) => {
      reply.text += delta.text ?? "";
      reply.reasoning += delta.reasoning ?? "";
      this.emit(run, { step, attempt, ...delta });
      if (!this.#onUnsentText) return;
      this.#withUnsentText.add(run);
      this.#onUnsentText();
    };
  }

  end(run: string): void {
    this.#own.delete(run);
  }

  takeUnsent(): Notification[] {
    const notifications: Notification[] = [];
    for (const run of this.#withUnsentText) {
      const reply = this.#own.get(run);
      if (!reply) continue;
      const { step, attempt, sent } = reply;
      for (const field of ["reasoning", "text"] as const) {
        for (const part of reply[field].slice(sent[field]).match(PIECES) ?? []) {
          const position = { step, attempt, textAt: sent.text, reasoningAt: sent.reasoning };
          notifications.push({ run, piece: { ...position, text: "", reasoning: "", [field]: part } });
          sent[field] += part.length;
        }
      }
    }
    this.#withUnsentText.clear();
    return notifications;
  }

  /** Drops a piece that does not continue the text: an earlier one was missed, or a second process repeats the attempt. */
  receive(run: string, from: string, { textAt, reasoningAt, ...delta }: Piece): void {
    const { step, attempt } = delta;
    const known = this.#received.get(run);
    const reply = known?.step === step && known.attempt === attempt ? known : { from, text: "", reasoning: "" };
    if (reply.from !== from || reply.text.length !== textAt || reply.reasoning.length !== reasoningAt) return;
    this.#received.set(run, {
      from,
      step,
      attempt,
      text: reply.text + delta.text,
      reasoning: reply.reasoning + delta.reasoning,
    });
    this.emit(run, delta);
  }
}
