import { logger } from "../../platform/logger";
import { StaleLogError, StorageError } from "../../store/errors";
import type { RunLog } from "../../store/runs/run-log";
import type { Stores } from "../../store/stores";
import type { Dispatcher, RecurringTask } from "../runner/dispatcher";
import type { Driver } from "../runner/driver";
import { SWEEP_EVERY_MS, unattendedRuns } from "./unattended";

/** The journal has logged a setback, and the sweep will take the run up again. */
const report = (run: string) => (err: unknown) => {
  if (!(err instanceof StorageError)) logger.error({ err, run }, "A run could not be taken up");
};

/** With SQLite there is one process, and it drives every run. */
export class InProcess implements Dispatcher {
  constructor(
    private readonly stores: Stores,
    private readonly driver: Driver,
  ) {}

  async backlog() {
    const { full, waiting } = this.driver.slots;
    return { queues: full, waiting };
  }

  async dispatch(log: RunLog, wait: boolean): Promise<RunLog> {
    const driven = this.#drive(log.id, log);
    if (wait) return driven;
    driven.catch(report(log.id));
    // A new run's first events. Should they fail, so has the driving.
    if (!log.savedStatus) await log.committed();
    return log;
  }

  waitUntilIdle(id: string): Promise<RunLog> {
    return this.#drive(id);
  }

  async start(chores: RecurringTask[]): Promise<void> {
    for (const { name, everyMs, work } of [
      { name: "sweep", everyMs: SWEEP_EVERY_MS, work: () => this.#sweep() },
      ...chores,
    ]) {
      const again = async () => {
        if (this.driver.draining) return;
        await work().catch((err) => logger.error({ err, chore: name }, "A chore failed"));
        setTimeout(again, everyMs).unref();
      };
      void again();
    }
  }

  stop(): Promise<void> {
    return this.driver.drain();
  }

  #drive(id: string, log?: RunLog): Promise<RunLog> {
    return this.driver
      .take(id, log && (async () => log))
      .catch((error) => (error instanceof StaleLogError ? this.#drive(id) : Promise.reject(error)));
  }

  async #sweep(): Promise<void> {
    // Each run that is taken up pays for a model call, which is wasted if its reply cannot be stored.
    if (!(await this.stores.journal.isWritable())) return;
    for (const id of await unattendedRuns(this.stores.db, (id) => this.driver.has(id)))
      this.#drive(id).catch(report(id));
  }
}
