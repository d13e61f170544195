import { LRUCache } from "lru-cache";
import type { Delta } from "../../core/run/events";
import type { Notification, Piece } from "../notifications";

type Reply = Required<Delta>;

/** However it is escaped, a piece of this many characters fits one message. */
const PIECES = /.{1,1000}/gsu;

/** What each model has written so far of its present reply, here or in another process. Never stored. */
export class PartialReplies {
  /** Set where there are other processes to tell. */
  onUntold?: () => void;
  readonly #own = new Map<string, Reply & { told: { text: number; reasoning: number } }>();
  readonly #untold = new Set<string>();
  readonly #heard = new LRUCache<string, Reply & { from: string }>({ max: 10_000 });

  constructor(private readonly show: (run: string, delta: Delta) => void) {}

  /** For whoever starts watching late. It may be of a step that has ended. */
  soFar(run: string): Reply | undefined {
    const reply = this.#own.get(run) ?? this.#heard.get(run);
    return reply && { step: reply.step, attempt: reply.attempt, text: reply.text, reasoning: reply.reasoning };
  }

  /** Returns the function that adds to it. */
  begin(run: string, step: number, attempt: number): (delta: Pick<Delta, "text" | "reasoning">) => void {
    const reply = { step, attempt, text: "", reasoning: "", told: { text: 0, reasoning: 0 } };
    this.#own.set(run, reply);
    return (delta) => {
      reply.text += delta.text ?? "";
      reply.reasoning += delta.reasoning ?? "";
      this.show(run, { step, attempt, ...delta });
      if (!this.onUntold) return;
      this.#untold.add(run);
      this.onUntold();
    };
  }

  end(run: string): void {
    this.#own.delete(run);
  }

  takeUntold(): Notification[] {
    const news: Notification[] = [];
    for (const run of this.#untold) {
      const reply = this.#own.get(run);
      if (!reply) continue;
      const { step, attempt, told } = reply;
      for (const field of ["reasoning", "text"] as const) {
        for (const part of reply[field].slice(told[field]).match(PIECES) ?? []) {
          const place = { step, attempt, textAt: told.text, reasoningAt: told.reasoning };
          news.push({ run, piece: { ...place, text: "", reasoning: "", [field]: part } });
          told[field] += part.length;
        }
      }
    }
    this.#untold.clear();
    return news;
  }

  /** A piece that does not follow on is dropped: one was missed, or another process is making the same attempt again. */
  hear(run: string, from: string, { textAt, reasoningAt, ...delta }: Piece): void {
    const { step, attempt } = delta;
    const known = this.#heard.get(run);
    const reply = known?.step === step && known.attempt === attempt ? known : { from, text: "", reasoning: "" };
    if (reply.from !== from || reply.text.length !== textAt || reply.reasoning.length !== reasoningAt) return;
    this.#heard.set(run, {
      from,
      step,
      attempt,
      text: reply.text + delta.text,
      reasoning: reply.reasoning + delta.reasoning,
    });
    this.show(run, delta);
  }
}
