import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Delta } from "../core/run/events";
import type { Prisma } from "../generated/prisma/client";
import type { Database } from "./database";

export const CHANNEL = "reins";

export const THIS_PROCESS = randomBytes(6).toString("base64url");

/** A log has events from `seq` on. With `resting`, the run may have nothing more to do. */
export type Appended = { seq: number; idle: boolean };

/** Part of a reply, and how long its text and reasoning were before that part. */
export type Piece = Required<Delta> & { textAt: number; reasoningAt: number };

/** What processes tell one another. It only hurries them: the database holds the truth. Each is under 8,000 bytes. */
export type Notification =
  { edited: true; accessEnded?: true } | { run: string; growth: Appended } | { run: string; piece: Piece };

export type ReceivedNotification = Notification & { from: string };

/** Emits "ended" when another process says that someone may have lost access. */
export const accessChanges = new EventEmitter();

/** The statements that tell the other processes, once their transaction commits. */
export function notifyOthers(db: Database, news: Notification[]): Prisma.PrismaPromise<unknown>[] {
  if (!db.shared) return [];
  const payloads = news.map((item) => JSON.stringify({ ...item, from: THIS_PROCESS }));
  return [db.$executeRawUnsafe(`SELECT pg_notify('${CHANNEL}', unnest($1::text[]))`, payloads)];
}
