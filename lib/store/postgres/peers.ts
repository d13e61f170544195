import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../database";
import type { Catalog } from "../definitions/catalog";
import { accessChanges, notifyOthers, type ReceivedNotification } from "../notifications";
import type { Journal } from "../runs/journal";
import { listen } from "./listen";

/** Tokens are passed on at most this often, many runs' together. */
const PIECES_EVERY_MS = 10;

/** Keeps this process abreast of the others that share its database, and passes on what its models are writing. */
export async function joinPeers(
  url: string,
  { db, catalog, journal }: { db: Database; catalog: Catalog; journal: Journal },
  closed: AbortSignal,
): Promise<void> {
  const { replies, appends: growth } = journal;

  function hear(news: ReceivedNotification): void {
    // Should this fail, the next request or run brings the catalog up to date.
    if ("edited" in news)
      catalog.refresh().then(
        () => news.accessEnded && accessChanges.emit("ended"),
        () => {},
      );
    else if ("piece" in news) replies.hear(news.run, news.from, news.piece);
    else growth.emit(news.run, news.growth);
  }

  async function catchUp(): Promise<void> {
    await catalog.refresh();
    accessChanges.emit("ended");
    const where = { runId: { in: growth.eventNames() as string[] } };
    for (const { runId, _max } of await db.eventBatch.groupBy({ by: ["runId"], where, _max: { seq: true } }))
      growth.emit(runId, { seq: _max.seq ?? 0, idle: true });
  }

  let passing = false;
  replies.onUntold = async () => {
    if (passing) return;
    passing = true;
    for (;;) {
      await sleep(PIECES_EVERY_MS);
      const news = replies.takeUntold();
      if (news.length === 0) break;
      // Tokens are only for show: the reply comes whole with its event.
      await Promise.allSettled(notifyOthers(db, news));
    }
    passing = false;
  };

  await listen(url, { hear, catchUp }, closed);
}
