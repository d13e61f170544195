import { setTimeout as sleep } from "node:timers/promises";
import { accessChanges, notifyOthers, type ReceivedNotification } from "../notifications";
import type { GlobalStores } from "../stores";
import { listen } from "./listen";

/** Streamed text is sent to the other processes at most this often, for all runs together. */
const PIECES_EVERY_MS = 10;

/** Applies the notifications from the other processes on this database, and sends them this process's streamed text. */
export async function joinPeers(
  url: string,
  { db, definitions, journal }: GlobalStores,
  closed: AbortSignal,
): Promise<void> {
  const { replies, appends } = journal;

  function receive(message: ReceivedNotification): void {
    // If the refresh fails, the next request or run refreshes the catalog.
    if ("edited" in message)
      definitions.refresh().then(
        () => message.accessEnded && accessChanges.emit("ended"),
        () => {},
      );
    else if ("piece" in message) replies.receive(message.run, message.from, message.piece);
    else appends.emit(message.run, message.appended);
  }

  async function catchUp(): Promise<void> {
    await definitions.refresh();
    accessChanges.emit("ended");
    const where = { runId: { in: appends.eventNames() as string[] } };
    for (const { runId, _max } of await db.eventBatch.groupBy({ by: ["runId"], where, _max: { seq: true } }))
      appends.emit(runId, { seq: _max.seq ?? 0, idle: true });
  }

  let sending = false;
  replies.onUnsentText(async () => {
    if (sending) return;
    sending = true;
    for (;;) {
      await sleep(PIECES_EVERY_MS);
      const pieces = replies.takeUnsent();
      if (pieces.length === 0) break;
      // A lost piece does no harm, because the whole reply follows in its event.
      await Promise.allSettled(notifyOthers(db, pieces));
    }
    sending = false;
  });

  await listen(url, { receive, catchUp }, closed);
}
