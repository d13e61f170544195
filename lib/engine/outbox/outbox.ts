import pLimit from "p-limit";
import { messageOf } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { OutboxMessage } from "../../generated/prisma/client";
import { logger } from "../../platform/logger";
import type { Database, Statement } from "../../store/database";

/** The wait after each failed attempt. After the last one, the message is dropped. */
const BACKOFF_SECONDS = [1, 5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600];
export const SEND_TIMEOUT_MS = 10_000;
/** An attempt that has not ended by this time died with its process, so the message is due again. */
const CLAIM_MS = SEND_TIMEOUT_MS + 5000;
const SENT_AT_ONCE = 20;

export type Message<Payload = object> = {
  /** The same on every attempt, so that the receiver can ignore a repeat. */
  id: string;
  /** Selects the sender. */
  kind: string;
  payload: Payload;
  /** The message is deleted with this run. */
  runId?: string;
};

/** Sends one kind of message, within SEND_TIMEOUT_MS. It throws to have the message sent again later. */
export type Sender<Payload = never> = (message: Message<Payload>) => Promise<void>;

/** Put this into the transaction that causes the message, so that both happen or neither does. */
export const addToOutbox = (db: Database, { payload, ...message }: Message): Statement =>
  db.outboxMessage.upsert({
    where: { id: message.id },
    create: { ...message, payload: stringifyJson(payload), dueAt: new Date() },
    update: { id: message.id },
  });

/** Delivers each stored message at least once, from any process, and retries failures for about a day. */
export class Outbox {
  readonly #sending = pLimit(SENT_AT_ONCE);

  constructor(
    private readonly db: Database,
    private readonly senders: Record<string, Sender>,
  ) {}

  /** Starts the deliveries without waiting for them, so that a slow receiver delays nothing else. */
  async sendDue(): Promise<void> {
    const due = await this.db.outboxMessage.findMany({
      where: { dueAt: { lte: new Date() }, kind: { in: Object.keys(this.senders) } },
      orderBy: { dueAt: "asc" },
      take: SENT_AT_ONCE - this.#sending.activeCount - this.#sending.pendingCount,
    });
    for (const row of due) {
      this.#sending(() => this.#attempt(row)).catch((err) =>
        logger.error({ err, message: row.id }, "The outbox could not be updated"),
      );
    }
  }

  async #attempt({ id, kind, payload, dueAt, attempts }: OutboxMessage): Promise<void> {
    const { outboxMessage } = this.db;
    // Moving `dueAt` claims the message. If two processes try, only one of them changes the row.
    const claimed = { id, dueAt: new Date(Date.now() + CLAIM_MS) };
    if ((await outboxMessage.updateMany({ where: { id, dueAt }, data: claimed })).count === 0) return;

    const send = this.senders[kind] as Sender;
    const problem = await send({ id, kind, payload: parseJson<never>(payload) }).then(() => undefined, messageOf);

    const wait = problem !== undefined && BACKOFF_SECONDS[attempts];
    if (!wait) return void (await outboxMessage.deleteMany({ where: claimed }));
    const retry = { problem, attempts: attempts + 1, dueAt: new Date(Date.now() + wait * 1000) };
    await outboxMessage.updateMany({ where: claimed, data: retry });
  }
}
