import { on } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isIdle } from "../../core/run/next";
import { StorageError } from "../../store/errors";
import type { Appended } from "../../store/notifications";
import type { Journal } from "../../store/runs/journal";
import type { RunLog } from "../../store/runs/run-log";

const RETRY_MS = 500;

/** A run survives an outage of the database, so the wait for it must too. */
async function openOnceReachable(journal: Journal, id: string, closed: AbortSignal): Promise<RunLog> {
  for (;;) {
    try {
      return await journal.open(id);
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
      await sleep(RETRY_MS, undefined, { signal: closed });
    }
  }
}

/** Waits until a run in any process is idle, or until `closed` fires. A new run cannot be idle yet, so it is not read first. */
export async function waitUntilIdle(journal: Journal, id: string, closed: AbortSignal, isNew = false): Promise<RunLog> {
  if (closed.aborted) return journal.open(id);
  const appends = on(journal.appends, id, { signal: closed }) as AsyncIterableIterator<[Appended]>;
  try {
    for (let mayBeIdle = !isNew; ; mayBeIdle = (await appends.next()).value[0].idle) {
      if (!mayBeIdle) continue;
      const log = await openOnceReachable(journal, id, closed);
      if (isIdle(log.state)) return log;
    }
  } catch (error) {
    if (closed.aborted) return journal.open(id);
    throw error;
  } finally {
    await appends.return?.();
  }
}
