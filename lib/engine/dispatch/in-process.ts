import { logger } from "../../platform/logger";
import { StaleLogError, StorageError } from "../../store/errors";
import type { RunLog } from "../../store/runs/run-log";
import type { GlobalStores } from "../../store/stores";
import type { Dispatcher, RecurringTask } from "../runner/dispatcher";
import type { Driver } from "../runner/driver";
import { abandonedRuns, sweepTask } from "./sweep";

/** The journal has logged a StorageError already, and the sweep will resume the run. */
const report = (run: string) => (err: unknown) => {
  if (!(err instanceof StorageError)) logger.error({ err, run }, "A run could not be resumed");
};

/** With SQLite there is one process, and it drives every run. */
export class InProcess implements Dispatcher {
  constructor(
    private readonly stores: GlobalStores,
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
    // A new run must be stored before its caller is told that it was accepted.
    await log.created();
    return log;
  }

  waitUntilIdle(id: string): Promise<RunLog> {
    return this.#drive(id);
  }

  async start(tasks: RecurringTask[]): Promise<void> {
    for (const { name, everyMs, work } of [sweepTask(() => this.#sweep()), ...tasks]) {
      const again = async () => {
        if (this.driver.draining) return;
        await work().catch((err) => logger.error({ err, task: name }, "A recurring task failed"));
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
    // Each resumed run pays for a model call, which is wasted if its reply cannot be stored.
    if (!(await this.stores.journal.isWritable())) return;
    for (const id of await abandonedRuns(this.stores.db, (id) => this.driver.has(id)))
      this.#drive(id).catch(report(id));
  }
}
