import { setMaxListeners } from "node:events";
import type { RunLog } from "../../store/runs/run-log";
import type { Outcome } from "./unsaved-outcomes";

/** A run that this process is driving. */
export class LiveRun {
  /** The outcomes of changes that this copy of the log failed to store. */
  readonly unsavedOutcomes: Outcome[] = [];
  readonly #repeatable = new AbortController();
  readonly #changing = new AbortController();

  constructor(readonly log: RunLog) {
    setMaxListeners(0, this.#repeatable.signal, this.#changing.signal);
  }

  /** For work that can safely be aborted and repeated: model calls and reads. */
  get signal(): AbortSignal {
    return this.#repeatable.signal;
  }

  get changeSignal(): AbortSignal {
    return this.#changing.signal;
  }

  /** Aborting a change leaves its outcome unknown, so it gets `graceMs` to finish. Without `graceMs`, it is not aborted. */
  interrupt(graceMs?: number): void {
    this.#repeatable.abort();
    if (graceMs !== undefined) setTimeout(() => this.#changing.abort(), graceMs).unref();
  }
}
