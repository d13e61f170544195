import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { parseJson, stringifyJson } from "../../core/json/json";
import { OPEN_STATUSES } from "../../core/run/run-state";
import type { Job, JobRow } from "../../generated/prisma/client";
import { logger } from "../../platform/logger";
import { withDeadline } from "../../platform/net/deadline";
import type { Statement } from "../../store/database";
import { insertRows } from "../../store/insert-rows";
import { type Claim, claimedHere, readJobResults, releaseClaim, renewClaim } from "../../store/jobs";
import type { CurrentRun, GlobalServices, NewRun } from "../runner/runner";

const SAVE_EVERY_MS = 250;
const RETRY_MS = 1000;

export type Row = {
  index: number;
  /** Starts this row's run and waits until it is idle. If the row was started before a crash, it gets that same run. */
  run(request: NewRun): Promise<CurrentRun>;
};

/** What one kind of job does. */
export type JobHandler<Spec = never, Result = unknown> = {
  /** A row that fails must return that as its result. If this throws, the row is tried again. */
  processRow(spec: Spec, row: Row): Promise<Result>;
  /** The statements that store the results, committed as the job is deleted. A stopped job has fewer results than rows. */
  finish(id: string, results: Result[]): Promise<Statement[]>;
};

/** Works through the rows of one job that this process has claimed. */
export class JobWorker {
  readonly #interrupted = new AbortController();
  readonly #unsaved: JobRow[] = [];
  readonly #starting = new Set<Promise<unknown>>();
  #handingOver = false;

  constructor(
    private readonly services: GlobalServices,
    private readonly handler: JobHandler,
    private readonly job: Job,
  ) {
    setMaxListeners(0, this.#interrupted.signal);
    if (job.stopRequested) this.stop();
  }

  /** Starts no more rows, cancels the runs in progress, and ends the job. */
  stop(): void {
    this.#interrupted.abort();
  }

  /** Starts no more rows, and leaves the job and its runs for the next process that claims it. */
  handOver(): void {
    this.#handingOver = true;
    this.#interrupted.abort();
  }

  async work(): Promise<void> {
    const { db } = this.services;
    const { id } = this.job;
    const saved = await db.jobRow.findMany({ where: { jobId: id }, select: { index: true } });
    const processed = this.#processRows(new Set(saved.map(({ index }) => index))).then(() => true);
    while (!(await Promise.race([processed, sleep(SAVE_EVERY_MS, false)]))) {
      // The job continues while the database is unavailable.
      const claim = await this.#save().catch((): Claim => "held");
      if (claim === "lost") this.handOver();
      else if (claim !== "held") this.stop();
    }
    await Promise.allSettled(this.#starting);
    const claim = await this.#save();
    if (claim === "lost" || this.#handingOver) return void (await releaseClaim(db, id));
    if (this.#interrupted.signal.aborted) await this.#cancelRuns();
    const results = await readJobResults(db, id);
    if (!results) return;
    const remove = db.job.delete({ where: claimedHere(id), select: { id: true } });
    await db.$transaction([remove, ...(await this.handler.finish(id, results))]);
  }

  #processRows(done: Set<number>): Promise<unknown> {
    const { spec, rowCount, concurrency } = this.job;
    const parsed = parseJson<never>(spec);
    const remaining = Array.from({ length: rowCount }, (_, index) => index).filter((index) => !done.has(index));
    return pLimit(concurrency).map(remaining, (index) => this.#processRow(parsed, index));
  }

  async #processRow(spec: never, index: number): Promise<void> {
    const { signal } = this.#interrupted;
    const row: Row = { index, run: (request) => this.#run(index, request) };
    while (!signal.aborted) {
      try {
        const result = await withDeadline(undefined, signal, () => this.handler.processRow(spec, row));
        return void this.#unsaved.push({ jobId: this.job.id, index, result: stringifyJson(result) });
      } catch (err) {
        if (signal.aborted) return;
        logger.warn({ err, job: this.job.id }, "A row of a job will be tried again");
        await sleep(RETRY_MS);
      }
    }
  }

  async #run(index: number, request: NewRun): Promise<CurrentRun> {
    const { runner } = this.services;
    const job = this.job.id;
    this.#interrupted.signal.throwIfAborted();
    const starting = runner.start({ ...request, id: job + index.toString(36).padStart(4, "0"), job }, false);
    this.#starting.add(starting);
    const { id } = await starting.finally(() => this.#starting.delete(starting));
    return runner.waitUntilIdle(id);
  }

  /** Renews the claim, and stores the results since the last save. */
  async #save(): Promise<Claim> {
    const { db } = this.services;
    const claim = await renewClaim(db, this.job.id);
    const rows = [...this.#unsaved];
    if (claim === "deleted" || claim === "lost" || rows.length === 0) return claim;
    await db.$transaction(insertRows(db, "JobRow", rows, { key: ["jobId", "index"], update: ["result"] }));
    this.#unsaved.splice(0, rows.length);
    return claim;
  }

  /** The runs are looked up, because the process that had the job before may have started them. */
  async #cancelRuns(): Promise<void> {
    const { db, runner } = this.services;
    const where = { status: { in: OPEN_STATUSES }, parent: null, id: { startsWith: this.job.id } };
    await Promise.all((await db.run.findMany({ where, select: { id: true } })).map(({ id }) => runner.cancel(id)));
  }
}
