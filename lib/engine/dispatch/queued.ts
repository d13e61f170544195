import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Job } from "bullmq";
import { isIdle } from "../../core/run/next";
import { logger } from "../../platform/logger";
import { StaleLogError, StorageError, throwStorageError } from "../../store/errors";
import type { RunLog } from "../../store/runs/run-log";
import type { Stores } from "../../store/stores";
import type { Dispatcher, RecurringTask } from "../runner/dispatcher";
import type { Driver } from "../runner/driver";
import { rootOf } from "../runner/steps/inner-run";
import { type BullMq, LOCK_MS } from "./bullmq";
import { SWEEP_EVERY_MS, unattendedRuns } from "./unattended";
import { waitUntilIdle } from "./wait-until-idle";

const RETRY_MS = 250;
const BACKLOG_FRESH_MS = 1000;

/** A job says no more than "look at this run". Its id lets a run and its inner runs have one job at a time. */
const jobFor = (id: string) => ({ name: id, data: {}, opts: { jobId: `run-${rootOf(id)}` } });

/** With PostgreSQL, BullMQ hands each run to one of the processes. Should it pick two, the log refuses the second. */
export class Queued implements Dispatcher {
  readonly #runs: ReturnType<BullMq["queue"]>;
  readonly #workers: ReturnType<BullMq["worker"]>[] = [];
  readonly #closed = new AbortController();
  readonly #toAdd = new Set<string>();
  #adding?: Promise<unknown>;
  #waiting = { count: 0, countedAt: 0 };

  constructor(
    private readonly stores: Stores,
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
    const isNew = !log.savedStatus;
    if (isNew) await log.committed();
    const added = this.#add([log.id]);
    return wait ? waitUntilIdle(this.stores.journal, log.id, this.#closed.signal, isNew) : added.then(() => log);
  }

  waitUntilIdle(id: string): Promise<RunLog> {
    return waitUntilIdle(this.stores.journal, id, this.#closed.signal);
  }

  async start(own: RecurringTask[]): Promise<void> {
    const { bullMq, concurrency, driver } = this;
    const chores = [{ name: "sweep", everyMs: SWEEP_EVERY_MS, work: () => this.#sweep() }, ...own];
    const schedule = bullMq.queue("chores");
    for (const { name, everyMs } of chores) await schedule.upsertJobScheduler(name, { every: everyMs }, { name });
    const doChore = async ({ name }: Job) => {
      await this.stores.catalog.refresh();
      await chores.find((chore) => chore.name === name)?.work();
    };
    this.#workers.push(
      bullMq
        .worker("chores", doChore, { concurrency: chores.length })
        .on("failed", (job, err) => logger.error({ err, chore: job?.name }, "A chore failed")),
    );
    if (concurrency === 0) return;
    this.#workers.push(
      bullMq
        .worker("runs", (job) => this.#work(job), { concurrency })
        .on("lockRenewalFailed", (jobs) => {
          for (const job of jobs) driver.interrupt(job.replace("run-", ""));
        })
        .on("completed", ({ name }, ended) => ended || this.#addAgainIfDue(name))
        .on("failed", (job, err) => logger.warn({ err, run: job?.name }, "A run could not be taken up")),
    );
  }

  async stop(): Promise<void> {
    const closed = Promise.all(this.#workers.map((worker) => worker.close()));
    await this.driver.drain();
    // Without its database, a worker never closes.
    await Promise.race([closed, sleep(LOCK_MS)]);
    this.#closed.abort();
  }

  /** Those of one turn of the event loop go together. A run is accepted even if this fails, since the sweep adds it. */
  #add(ids: string[]): Promise<unknown> {
    for (const id of ids) this.#toAdd.add(id);
    this.#adding ??= nextTurn().then(() => {
      const jobs = [...this.#toAdd].map(jobFor);
      this.#toAdd.clear();
      this.#adding = undefined;
      return this.#runs.addBulk(jobs).catch((err) => logger.warn({ err }, "Runs could not be queued yet"));
    });
    return this.#adding;
  }

  /** Resolves to whether the run has ended. */
  async #work(job: Job): Promise<boolean> {
    const { driver } = this;
    for (let first = true; ; first = false) {
      try {
        if (!first) {
          await driver.held.handIn(rootOf(job.name));
          const stillOurs = await job.extendLock(job.token as string, LOCK_MS).catch(throwStorageError);
          if (!stillOurs) return this.#addAgainIfDue(job.name).then(() => false);
        }
        if (!driver.draining) await this.stores.catalog.refresh();
        // Nothing may be awaited between this and taking the run, or the drain would not wait for it.
        if (driver.draining) return false;
        return Boolean((await driver.take(job.name)).state.ended);
      } catch (error) {
        if (!(error instanceof StorageError) || this.#closed.signal.aborted) throw error;
        if (!(error instanceof StaleLogError)) await sleep(RETRY_MS);
      }
    }
  }

  /** While a run has a job, another is not added, so a decision that came just as the job ended would be missed. */
  async #addAgainIfDue(id: string): Promise<void> {
    const log = await this.stores.journal.open(id).catch(() => undefined);
    if (log && !isIdle(log.state)) await this.#add([id]);
  }

  async #sweep(): Promise<void> {
    const jobs = new Set(await this.#runs.getRanges(["waiting", "active"], 0, -1));
    const unattended = await unattendedRuns(this.stores.db, (id) => jobs.has(jobFor(id).opts.jobId));
    if (unattended.length > 0) await this.#add(unattended);
  }
}
