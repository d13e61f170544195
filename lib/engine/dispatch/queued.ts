import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Job } from "bullmq";
import { isIdle } from "../../core/run/next";
import { logger } from "../../platform/logger";
import { StaleLogError, StorageError, throwStorageError } from "../../store/errors";
import type { RunLog } from "../../store/runs/run-log";
import type { GlobalStores } from "../../store/stores";
import type { Dispatcher, RecurringTask } from "../runner/dispatcher";
import type { Driver } from "../runner/driver";
import { rootOf } from "../runner/steps/inner-run";
import { type BullMq, LOCK_MS } from "./bullmq";
import { abandonedRuns, sweepTask } from "./sweep";
import { waitUntilIdle } from "./wait-until-idle";

const RETRY_MS = 250;
const BACKLOG_FRESH_MS = 1000;

/** BullMQ starts entries that have a priority only after all that have none. */
const LOW_PRIORITY = 1;

/** A run and its inner runs share this id, so that the queue holds only one entry for them at a time. */
const entryIdOf = (run: string) => `run-${rootOf(run)}`;

/** With PostgreSQL, BullMQ gives each run to one process. If two ever get the same run, the log rejects the second writer. */
export class Queued implements Dispatcher {
  readonly #runs: ReturnType<BullMq["queue"]>;
  readonly #workers: ReturnType<BullMq["worker"]>[] = [];
  readonly #closed = new AbortController();
  /** The runs to add to the queue, each with its priority. */
  readonly #toAdd = new Map<string, number | undefined>();
  #adding?: Promise<unknown>;
  #waiting = { count: 0, countedAt: 0 };

  constructor(
    private readonly stores: GlobalStores,
    private readonly driver: Driver,
    private readonly bullMq: BullMq,
    private readonly concurrency: number,
  ) {
    this.#runs = bullMq.queue("runs");
    setMaxListeners(0, this.#closed.signal);
  }

  async backlog() {
    if (Date.now() - this.#waiting.countedAt > BACKLOG_FRESH_MS) {
      this.#waiting.countedAt = Date.now();
      this.#waiting.count = await this.stores.db.run.count({ where: { status: "queued" } });
    }
    return { queues: true, waiting: this.#waiting.count };
  }

  async dispatch(log: RunLog, wait: boolean): Promise<RunLog> {
    const { isNew } = log;
    await log.created();
    const added = this.#add([log.id], log.state.started.job ? LOW_PRIORITY : undefined);
    return wait ? waitUntilIdle(this.stores.journal, log.id, this.#closed.signal, isNew) : added.then(() => log);
  }

  waitUntilIdle(id: string): Promise<RunLog> {
    return waitUntilIdle(this.stores.journal, id, this.#closed.signal);
  }

  async start(own: RecurringTask[]): Promise<void> {
    const { bullMq, concurrency, driver } = this;
    const tasks = [sweepTask(() => this.#sweep()), ...own];
    const schedule = bullMq.queue("chores");
    for (const { name, everyMs } of tasks) await schedule.upsertJobScheduler(name, { every: everyMs }, { name });
    const runTask = async ({ name }: Job) => {
      await this.stores.definitions.refresh();
      await tasks.find((task) => task.name === name)?.work();
    };
    this.#workers.push(
      bullMq
        .worker("chores", runTask, { concurrency: tasks.length })
        .on("failed", (job, err) => logger.error({ err, task: job?.name }, "A recurring task failed")),
    );
    if (concurrency === 0) return;
    this.#workers.push(
      bullMq
        .worker("runs", (job) => this.#work(job), { concurrency })
        .on("lockRenewalFailed", (jobs) => {
          for (const job of jobs) driver.interrupt(job.replace("run-", ""));
        })
        .on("completed", ({ name }, ended) => ended || this.#addAgainIfDue(name))
        .on("failed", (job, err) => logger.warn({ err, run: job?.name }, "A run could not be resumed")),
    );
  }

  async stop(): Promise<void> {
    const closed = Promise.all(this.#workers.map((worker) => worker.close()));
    await this.driver.drain();
    // Without its database, a worker never closes.
    await Promise.race([closed, sleep(LOCK_MS)]);
    this.#closed.abort();
  }

  /** Runs are added in one batch per turn of the event loop. If that fails, the sweep adds them later. */
  #add(ids: string[], priority?: number): Promise<unknown> {
    for (const id of ids) this.#toAdd.set(id, priority);
    this.#adding ??= nextTurn().then(() => {
      const entries = [...this.#toAdd].map(([id, priority]) => ({
        name: id,
        data: {},
        opts: { jobId: entryIdOf(id), priority },
      }));
      this.#toAdd.clear();
      this.#adding = undefined;
      return this.#runs.addBulk(entries).catch((err) => logger.warn({ err }, "Runs could not be queued yet"));
    });
    return this.#adding;
  }

  /** Resolves to whether the run has ended. */
  async #work(job: Job): Promise<boolean> {
    const { driver } = this;
    for (let first = true; ; first = false) {
      try {
        if (!first) {
          await driver.unsavedOutcomes.save(rootOf(job.name));
          const stillOurs = await job.extendLock(job.token as string, LOCK_MS).catch(throwStorageError);
          if (!stillOurs) return this.#addAgainIfDue(job.name).then(() => false);
        }
        if (!driver.draining) await this.stores.definitions.refresh();
        // Nothing may be awaited between this and taking the run, or the drain would not wait for it.
        if (driver.draining) return false;
        return Boolean((await driver.take(job.name)).state.ended);
      } catch (error) {
        if (!(error instanceof StorageError) || this.#closed.signal.aborted) throw error;
        if (!(error instanceof StaleLogError)) await sleep(RETRY_MS);
      }
    }
  }

  /** BullMQ ignores a second entry with the same id, so a decision that arrives just before the first one ends would be missed. */
  async #addAgainIfDue(id: string): Promise<void> {
    const log = await this.stores.journal.open(id).catch(() => undefined);
    if (log && !isIdle(log.state)) await this.#add([id]);
  }

  async #sweep(): Promise<void> {
    const queued = new Set(await this.#runs.getRanges(["waiting", "prioritized", "active"], 0, -1));
    const abandoned = await abandonedRuns(this.stores.db, (id) => queued.has(entryIdOf(id)));
    if (abandoned.length > 0) await this.#add(abandoned);
  }
}
