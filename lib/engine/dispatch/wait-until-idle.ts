import { on } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isIdle } from "../../core/run/next";
import { StorageError } from "../../store/errors";
import type { Appended } from "../../store/notifications";
import type { Journal } from "../../store/runs/journal";
import type { RunLog } from "../../store/runs/run-log";

const RETRY_MS = 500;

/** The run outlasts an outage of the database, and so should the wait for it. */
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

/** Waits until whoever drives the run has brought it to rest, or until `closed` fires. A new run needs no first look. */
export async function waitUntilIdle(journal: Journal, id: string, closed: AbortSignal, isNew = false): Promise<RunLog> {
  if (closed.aborted) return journal.open(id);
  const growth = on(journal.appends, id, { signal: closed }) as AsyncIterableIterator<[Appended]>;
  try {
    for (let mayRest = !isNew; ; mayRest = (await growth.next()).value[0].resting) {
      if (!mayRest) continue;
      const log = await openOnceReachable(journal, id, closed);
      if (isIdle(log.state)) return log;
    }
  } catch (error) {
    if (closed.aborted) return journal.open(id);
    throw error;
  } finally {
    await growth.return?.();
  }
}
