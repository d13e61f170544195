import type { PrismaClient } from "../generated/prisma/client";

/** SQLite belongs to one process. PostgreSQL is `shared`: others write to it too, so nothing read from it stays true. */
export type Database = PrismaClient & { shared: boolean };

export const TRANSACTIONS = { maxWait: 60_000, timeout: 60_000 };

export const NO_TIME_LIMIT = { timeout: 2 ** 31 - 1 };
