import { randomBytes } from "node:crypto";
import type { PrismaClient } from "../generated/prisma/client";

/** SQLite belongs to one process. PostgreSQL is `shared`: others write to it too, so nothing read from it stays true. */
export type Database = PrismaClient & { shared: boolean };

export const TRANSACTIONS = { maxWait: 60_000, timeout: 60_000 };

export const NO_TIME_LIMIT = { timeout: 2 ** 31 - 1 };

/** Sorts by time. */
export const newId = (): string => Date.now().toString(36).padStart(9, "0") + randomBytes(8).toString("hex");

export const readSetting = async (db: Database, key: string): Promise<string | undefined> =>
  (await db.setting.findUnique({ where: { key } }))?.value;

/** A statement, which runs when it is awaited or as part of a transaction. */
export const writeSetting = (db: Database, key: string, value: string) =>
  db.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
