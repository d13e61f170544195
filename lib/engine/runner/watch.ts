import { EventEmitter, on } from "node:events";
import type { Delta, RunEvent, RunUpdate } from "../../core/run/events";
import type { Appended } from "../../store/notifications";
import { readRun } from "../../store/runs/run-rows";
import type { GlobalStores } from "../../store/stores";

type Change = Delta | (Appended & { events?: RunEvent[] });

/** A run's events from `from` on: first the stored events, then new ones and token deltas, until it ends. */
export async function watch(
  { db, journal }: GlobalStores,
  id: string,
  from: number,
  signal?: AbortSignal,
): Promise<AsyncGenerator<RunUpdate>> {
  // Listening starts before reading, so that an event in between is not missed.
  const merged = new EventEmitter();
  const changes = on(merged, "change", { signal }) as AsyncIterableIterator<[Change]>;
  const forward = (change: Change) => merged.emit("change", change);
  const sources: EventEmitter[] = [journal.appends, journal.deltas];
  function close() {
    for (const source of sources) source.off(id, forward);
  }
  for (const source of sources) source.on(id, forward);
  signal?.addEventListener("abort", close);
  const partial = journal.replies.soFar(id);
  if (partial?.text || partial?.reasoning) forward(partial);
  const stored = await readRun(db, id).catch((error) => {
    close();
    throw error;
  });

  let seq = 0;
  let steps = 0;
  let ended = false;
  function* numbered(events: RunEvent[]): Generator<RunUpdate> {
    for (const event of events) {
      if (event.type === "model-replied") steps++;
      ended ||= event.type === "ended";
      if (seq++ >= from) yield { seq: seq - 1, event };
    }
  }
  return (async function* () {
    try {
      yield* numbered(stored.events);
      if (ended) return;
      for await (const [change] of changes) {
        if ("step" in change) {
          // Tokens from another process can arrive after the event with the whole reply.
          if (change.step >= steps) yield { delta: change };
        } else if (change.seq >= seq) {
          yield* numbered((change.seq === seq && change.events) || (await readRun(db, id, seq)).events);
          if (ended) return;
        }
      }
    } finally {
      close();
      await changes.return?.();
    }
  })();
}
