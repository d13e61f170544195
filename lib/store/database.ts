import { randomBytes } from "node:crypto";
import type { Prisma, PrismaClient } from "../generated/prisma/client";

/** SQLite belongs to one process. PostgreSQL is `shared`: other processes write too, so what was read can go stale. */
export type Database = PrismaClient & { shared: boolean };
/** The database, or a transaction on it. */
export type Queries = Prisma.TransactionClient;
/** A query that has not run yet. It runs when it is awaited, or as part of `db.$transaction([…])`. */
export type Statement = Prisma.PrismaPromise<unknown>;

export const TRANSACTIONS = { maxWait: 60_000, timeout: 60_000 };
export const NO_TIME_LIMIT = { timeout: 2 ** 31 - 1 };

/** A random id. Later ids sort after earlier ones. */
export const newId = (): string => Date.now().toString(36).padStart(9, "0") + randomBytes(8).toString("hex");

export const readSetting = async (db: Queries, key: string): Promise<string | undefined> =>
  (await db.setting.findUnique({ where: { key } }))?.value;

export const writeSetting = (db: Queries, key: string, value: string): Statement =>
  db.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
