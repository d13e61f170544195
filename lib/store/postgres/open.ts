import { PrismaPg } from "@prisma/adapter-pg";
import type { PoolConfig } from "pg";
import { Refusal } from "../../core/refusal";
import { PrismaClient } from "../../generated/postgresql/client";
import { type Database, TRANSACTIONS } from "../database";
import { causeOf } from "../storage-failure";
import { poolOf } from "./connect";
import { migrate } from "./migrate";

const CONNECTIONS = 6;

export async function openPostgres(url: string, config: PoolConfig = {}): Promise<Database> {
  const pool = poolOf(url, { max: CONNECTIONS, ...config });
  await migrate(pool).catch((error) => {
    throw error instanceof Refusal
      ? error
      : new Refusal("storage_failed", `The database in REINS_DATABASE_URL cannot be opened: ${causeOf(error)}.`);
  });
  const db = new PrismaClient({
    adapter: new PrismaPg(pool, { disposeExternalPool: true }),
    transactionOptions: TRANSACTIONS,
  });
  // Both clients are generated from the one schema.
  return Object.assign(db as unknown as Database, { shared: true });
}

/** For a copy, whose transaction stands idle while the other database works. */
export const openPostgresToCopy = (url: string): Promise<Database> =>
  openPostgres(url, { idle_in_transaction_session_timeout: 0 });
