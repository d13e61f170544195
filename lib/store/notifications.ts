// Messages between the processes that share a PostgreSQL database, sent with NOTIFY. They only reduce delay: a process
// that misses one finds the same facts in the database later.
import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Delta } from "../core/run/events";
import type { Database, Statement } from "./database";

export const CHANNEL = "reins";
export const THIS_PROCESS = randomBytes(6).toString("base64url");

/** A log has new events from `seq` on. With `idle`, the run may have ended or be waiting for a person. */
export type Appended = { seq: number; idle: boolean };
/** Part of a streamed reply, with the lengths of the reply's text and reasoning before that part. */
export type Piece = Required<Delta> & { textAt: number; reasoningAt: number };

/** Each must be under PostgreSQL's limit of 8,000 bytes. */
export type Notification =
  { edited: true; accessEnded?: true } | { run: string; appended: Appended } | { run: string; piece: Piece };
export type ReceivedNotification = Notification & { from: string };

/** Emits "ended" when another process reports that someone may have lost access. */
export const accessChanges = new EventEmitter();

/** PostgreSQL sends the notifications when the transaction that holds these statements commits. */
export function notifyOthers(db: Database, notifications: Notification[]): Statement[] {
  if (!db.shared) return [];
  const payloads = notifications.map((item) => JSON.stringify({ ...item, from: THIS_PROCESS }));
  return [db.$executeRawUnsafe(`SELECT pg_notify('${CHANNEL}', unnest($1::text[]))`, payloads)];
}
