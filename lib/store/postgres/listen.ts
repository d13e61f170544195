import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { logger } from "../../platform/logger";
import { causeOf } from "../errors";
import { CHANNEL, type ReceivedNotification, THIS_PROCESS } from "../notifications";
import { connectionTo, LOCKS } from "./connect";

const RETRY_MS = 250;

type Listener = {
  receive(message: ReceivedNotification): void;
  /** Called after each connect, because the notifications from before it are lost. */
  catchUp(): Promise<unknown>;
};

/** Resolves once it is listening for notifications. It reconnects after a restart of the database, until `closed` fires. */
export async function listen(url: string, { receive, catchUp }: Listener, closed: AbortSignal): Promise<void> {
  async function connect(): Promise<{ lost: Promise<unknown> }> {
    const client = new pg.Client(connectionTo(url));
    const lost = once(client, "end", { signal: closed }).catch(() => client.end());
    client
      .on("error", () => {})
      .on("notification", ({ payload = "" }) => {
        const message: ReceivedNotification = JSON.parse(payload);
        if (message.from !== THIS_PROCESS) receive(message);
      });
    try {
      await client.connect();
      await client.query(`SELECT pg_advisory_lock_shared(${LOCKS.running}); LISTEN ${CHANNEL}`);
      await catchUp();
    } catch (error) {
      await client.end();
      throw error;
    }
    return { lost };
  }

  async function keepConnected({ lost }: { lost: Promise<unknown> }): Promise<void> {
    await lost;
    for (let attempt = 0; !closed.aborted; attempt++) {
      try {
        return void keepConnected(await connect());
      } catch (error) {
        if (attempt === 0) logger.warn(`The database cannot be reached: ${causeOf(error)}. Trying until it can.`);
        await sleep(RETRY_MS);
      }
    }
  }
  void keepConnected(await connect());
}
