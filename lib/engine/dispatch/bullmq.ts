import {
  createPostgresBackend,
  DEFAULT_SCHEMA,
  type Job,
  Queue,
  runMigrations,
  Worker,
  type WorkerOptions,
} from "bullmq";
import { logger } from "../../platform/logger";
import { causeOf } from "../../store/errors";
import { poolOf } from "../../store/postgres/connect";

/** If a worker does not renew its locks for this long, other workers take over its runs. */
export const LOCK_MS = 5000;

/** Two of these connections only listen for new entries. */
const CONNECTIONS = 6;

const REMOVED = { removeOnComplete: true, removeOnFail: true };

/** BullMQ's queues and workers on one pool of connections. */
export async function openBullMq(url: string) {
  // Commits need not wait for the disk: if a crash loses an entry, the sweep adds it again.
  const connection = poolOf(url, CONNECTIONS, { search_path: DEFAULT_SCHEMA, synchronous_commit: "off" });
  const client = await connection.connect();
  await runMigrations(client, DEFAULT_SCHEMA).finally(() => client.release());

  let warnedAt = 0;
  function warn(error: Error): void {
    // While the database is unavailable everything fails at once, so the warnings are throttled.
    if (Date.now() - warnedAt > LOCK_MS) logger.warn(`The queue reported: ${causeOf(error)}.`);
    warnedAt = Date.now();
  }

  return {
    queue: (name: string) =>
      new Queue(name, { connection, defaultJobOptions: REMOVED }, createPostgresBackend).on("error", warn),

    worker: (name: string, work: (job: Job) => Promise<unknown>, { concurrency }: Pick<WorkerOptions, "concurrency">) =>
      new Worker(
        name,
        work,
        {
          connection,
          concurrency,
          lockDuration: LOCK_MS,
          stalledInterval: 1000,
          maxStalledCount: 1000,
          runRetryDelay: 500,
        },
        createPostgresBackend,
      ).on("error", warn),
  };
}

export type BullMq = Awaited<ReturnType<typeof openBullMq>>;
