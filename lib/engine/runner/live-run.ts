import { setMaxListeners } from "node:events";
import type { RunLog } from "../../store/runs/run-log";
import type { Outcome } from "./held-outcomes";

/** A run that this process is driving. */
export class LiveRun {
  /** What changes came to, where this copy of the log could no longer record it. */
  readonly unrecorded: Outcome[] = [];
  readonly #repeatable = new AbortController();
  readonly #changing = new AbortController();

  constructor(readonly log: RunLog) {
    setMaxListeners(0, this.#repeatable.signal, this.#changing.signal);
  }

  /** For work that can safely be dropped and done again: model calls and reads. */
  get signal(): AbortSignal {
    return this.#repeatable.signal;
  }

  get changeSignal(): AbortSignal {
    return this.#changing.signal;
  }

  /** A change that is under way gets `graceMs` to finish, or all it needs, since cutting it off would leave its outcome unknown. */
  interrupt(graceMs?: number): void {
    this.#repeatable.abort();
    if (graceMs !== undefined) setTimeout(() => this.#changing.abort(), graceMs).unref();
  }
}
