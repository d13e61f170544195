import type { NewEvent } from "../../core/run/events";
import { openCalls } from "../../core/run/run-state";
import { logger } from "../../platform/logger";
import { StorageError } from "../../store/errors";
import type { Journal } from "../../store/runs/journal";
import type { RunLog } from "../../store/runs/run-log";
import { rootOf } from "./steps/inner-run";

/** The event that follows a change: its result, or the request to check whether it took effect. */
export type Outcome = Extract<NewEvent, { type: "call-finished" | "confirmation-asked" }>;

function record(log: RunLog, outcome: Outcome): void {
  const call = openCalls(log.state).find(({ id }) => id === outcome.callId);
  // Another worker may have asked a person about the unknown outcome meanwhile. The real result closes that request.
  if (call && (outcome.type === "call-finished" || call.phase === "started")) log.append(outcome);
}

/**
 * Outcomes that could not be written, because the database was unavailable or another writer was first. They are kept
 * in memory until they can be, since a change cannot be repeated to learn its result.
 */
export class UnsavedOutcomes {
  readonly #byRun = new Map<string, Outcome[]>();

  constructor(private readonly journal: Journal) {}

  keep(id: string, outcomes: Outcome[]): void {
    if (outcomes.length > 0) this.#byRun.set(id, [...(this.#byRun.get(id) ?? []), ...outcomes]);
  }

  /** Writes the outcomes of a run and of its inner runs. If the database fails, it keeps them and throws. */
  async save(root: string): Promise<void> {
    for (const [id, outcomes] of this.#byRun) {
      if (rootOf(id) !== root) continue;
      await this.journal
        .amend(id, (log) => {
          for (const outcome of outcomes) record(log, outcome);
        })
        .catch((err) =>
          err instanceof StorageError ? Promise.reject(err) : logger.warn({ err, run: id }, "A result came too late"),
        );
      this.#byRun.delete(id);
    }
  }
}
