import type { NewEvent } from "../../core/run/events";
import { openCalls } from "../../core/run/run-state";
import { logger } from "../../platform/logger";
import { StorageError } from "../../store/errors";
import type { Journal } from "../../store/runs/journal";
import type { RunLog } from "../../store/runs/run-log";
import { rootOf } from "./steps/inner-run";

/** What came of a change: its result, or the question of whether it happened. */
export type Outcome = Extract<NewEvent, { type: "call-finished" | "confirmation-asked" }>;

function record(log: RunLog, outcome: Outcome): void {
  const call = openCalls(log.state).find(({ id }) => id === outcome.callId);
  // A result also settles the question that another worker has asked in its absence.
  if (call && (outcome.type === "call-finished" || call.phase === "started")) log.append(outcome);
}

/** Outcomes that missed their log, because the database was away or another writer came first. None can be had again. */
export class HeldOutcomes {
  readonly #held = new Map<string, Outcome[]>();

  constructor(private readonly journal: Journal) {}

  hold(id: string, outcomes: Outcome[]): void {
    if (outcomes.length > 0) this.#held.set(id, [...(this.#held.get(id) ?? []), ...outcomes]);
  }

  /** Records those of a run and of its inner runs, or keeps them and throws. */
  async handIn(root: string): Promise<void> {
    for (const [id, outcomes] of this.#held) {
      if (rootOf(id) !== root) continue;
      await this.journal
        .amend(id, (log) => {
          for (const outcome of outcomes) record(log, outcome);
        })
        .catch((err) =>
          err instanceof StorageError ? Promise.reject(err) : logger.warn({ err, run: id }, "A result came too late"),
        );
      this.#held.delete(id);
    }
  }
}
