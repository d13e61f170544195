import { Piscina } from "piscina";
import { invalid, ReinsError } from "../../core/errors";
import type { Task, TaskName } from "./tasks";
import type { TaskResult } from "./thread";

let pool: Piscina | undefined;

/** Runs a task in a worker thread. At the timeout the thread is ended, so that no task can stall the server. */
export async function inThread<Name extends TaskName>(
  name: Name,
  input: Parameters<Task<Name>>[0],
  { timeoutMs = 10_000, signal: stop }: { timeoutMs?: number; signal?: AbortSignal } = {},
): Promise<Awaited<ReturnType<Task<Name>>>> {
  pool ??= new Piscina({
    // The build puts every chunk and the thread's entry in one folder.
    filename: new URL("thread.js", import.meta.url).href,
    minThreads: 0,
    maxThreads: 8,
    idleTimeout: 30_000,
    resourceLimits: { maxOldGenerationSizeMb: 2048 },
  });
  const signal = AbortSignal.timeout(timeoutMs);
  const result: TaskResult = await pool
    .run({ name, input }, { signal: stop ? AbortSignal.any([signal, stop]) : signal })
    .catch((error) => {
      throw signal.aborted ? invalid(`It was stopped after ${timeoutMs / 1000} seconds.`) : error;
    });
  if ("error" in result) throw new ReinsError(result.error.code, result.error.message);
  return result.value as Awaited<ReturnType<Task<Name>>>;
}
