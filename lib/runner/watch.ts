import { on } from "node:events";
import type { RunUpdate } from "../core/events";
import { readRun } from "../store/run-rows";
import type { Stores } from "./live-run";

/** A run's events from `from` on: first those stored, then new ones and token deltas, until it ends. */
export async function watch(
  { db, journal }: Stores,
  id: string,
  from: number,
  signal?: AbortSignal,
): Promise<AsyncGenerator<RunUpdate>> {
  // Listening starts before reading, so that nothing falls between the two.
  const live = on(journal.updates, id, { signal }) as AsyncIterableIterator<[RunUpdate]>;
  const partial = structuredClone(journal.partialReplies.get(id));
  const { events } = await readRun(db, id).catch(async (error) => {
    await live.return?.();
    throw error;
  });
  return (async function* () {
    try {
      yield* events.map((event, seq) => ({ seq, event })).slice(from);
      if (events.at(-1)?.type === "ended") return;
      if (partial?.text || partial?.reasoning) yield { delta: partial };
      for await (const [update] of live) {
        if ("delta" in update || update.seq >= Math.max(from, events.length)) yield update;
        if ("event" in update && update.event.type === "ended") return;
      }
    } finally {
      await live.return?.();
    }
  })();
}
