import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Delta } from "../core/events";
import type { Prisma } from "../generated/prisma/client";
import type { Database } from "./database";

export const CHANNEL = "reins";

export const THIS_PROCESS = randomBytes(6).toString("base64url");

/** A log has events from `seq` on. With `resting`, the run may have nothing more to do. */
export type Growth = { seq: number; resting: boolean };

/** Part of a reply, and how long its text and reasoning were before that part. */
export type Piece = Required<Delta> & { textAt: number; reasoningAt: number };

/** What processes tell one another. It only hurries them: the database holds the truth. Each is under 8,000 bytes. */
export type News =
  { edited: true; accessEnded?: true } | { run: string; growth: Growth } | { run: string; piece: Piece };

export type Heard = News & { from: string };

/** Emits "ended" when another process says that someone may have lost access. */
export const accessNews = new EventEmitter();

/** The statements that tell the other processes, once their transaction commits. */
export function telling(db: Database, news: News[]): Prisma.PrismaPromise<unknown>[] {
  if (!db.shared) return [];
  const payloads = news.map((item) => JSON.stringify({ ...item, from: THIS_PROCESS }));
  return [db.$executeRawUnsafe(`SELECT pg_notify('${CHANNEL}', unnest($1::text[]))`, payloads)];
}
