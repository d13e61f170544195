import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "../../core/json/json";
import type { Job } from "../../generated/prisma/client";
import { logger } from "../../platform/logger";
import type { Statement } from "../../store/database";
import { claimAbandonedJobs, jobExists, newClaim } from "../../store/jobs";
import type { GlobalServices } from "../runner/runner";
import { type JobHandler, JobWorker } from "./job-worker";

const POLL_MS = 100;

export type NewJob = Pick<Job, "id" | "kind" | "agentId" | "rowCount" | "concurrency"> & {
  /** Everything that the handler needs to process a row, given only the row's index. */
  spec: object;
};

/**
 * Durable work with many rows, such as an evaluation. Results are stored as they come, so after a restart or a crash
 * any process continues with the rows that are left. A job's runs queue behind all other runs.
 */
export class Jobs {
  readonly #active = new Map<string, { worker: JobWorker; done: Promise<void> }>();
  #closed = false;

  constructor(
    private readonly services: GlobalServices,
    private readonly handlers: Record<string, JobHandler>,
  ) {}

  /** GlobalStores the job in one transaction with `statements`, and starts it in this process. */
  async start({ spec, ...fields }: NewJob, statements: Statement[]): Promise<void> {
    const { db } = this.services;
    const job = { ...fields, spec: stringifyJson(spec), stopRequested: false, ...newClaim() };
    await db.$transaction([db.job.createMany({ data: job }), ...statements]);
    this.#work(job);
  }

  /** Resolves when the job has ended, whichever process works on it, or when this process shuts down. */
  async waitUntilEnded(id: string): Promise<void> {
    await this.#active.get(id)?.done;
    while (!this.#closed && (await jobExists(this.services.db, id))) await sleep(POLL_MS);
  }

  /** Ends a job early. Its rows in progress are cancelled, and get no result. */
  async stop(id: string): Promise<void> {
    await this.services.db.job.updateMany({ where: { id }, data: { stopRequested: true } });
    this.#active.get(id)?.worker.stop();
    await this.waitUntilEnded(id);
  }

  /** Continues the jobs whose process has stopped. */
  async resumeAbandoned(): Promise<void> {
    if (this.#closed) return;
    for (const job of await claimAbandonedJobs(this.services.db, [...this.#active.keys()])) this.#work(job);
  }

  /** Saves the progress of this process's jobs, and releases them. */
  async close(): Promise<void> {
    this.#closed = true;
    const active = [...this.#active.values()];
    for (const { worker } of active) worker.handOver();
    await Promise.all(active.map(({ done }) => done));
  }

  #work(job: Job): void {
    const handler = this.handlers[job.kind];
    if (!handler || this.#closed || this.#active.has(job.id)) return;
    const worker = new JobWorker(this.services, handler, job);
    const done = worker
      .work()
      .catch((err) => logger.error({ err, job: job.id }, "A job was interrupted, and will be resumed"))
      .finally(() => this.#active.delete(job.id));
    this.#active.set(job.id, { worker, done });
  }
}
