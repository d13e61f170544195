import { PrismaPg } from "@prisma/adapter-pg";
import { ReinsError } from "../../core/errors";
import { PrismaClient } from "../../generated/postgresql/client";
import { type Database, TRANSACTIONS } from "../database";
import { causeOf } from "../errors";
import { poolOf, type SessionSettings } from "./connect";
import { type Found, migrate } from "./migrate";

const CONNECTIONS = 6;

/** `accept` is called before anything is written to the database, and may throw to prevent that. */
type Opening = { accept?(found: Found): void; settings?: SessionSettings };

function cannotOpen(error: unknown): ReinsError {
  if (error instanceof ReinsError) return error;
  const cause = causeOf(error);
  const hint = cause?.includes("permission denied") ? " The user in the address must own the database." : "";
  return new ReinsError("storage_failed", `The database in REINS_DATABASE_URL cannot be opened: ${cause}.${hint}`);
}

export async function openPostgres(url: string, { accept, settings }: Opening = {}): Promise<Database> {
  const pool = poolOf(url, CONNECTIONS, settings);
  await migrate(pool, accept).catch((error) => Promise.reject(cannotOpen(error)));
  const db = new PrismaClient({
    adapter: new PrismaPg(pool, { disposeExternalPool: true }),
    transactionOptions: TRANSACTIONS,
  });
  // Both clients are generated from the one schema.
  return Object.assign(db as unknown as Database, { shared: true });
}

/** Without this check, a command would report success on the empty database at a mistyped address. */
export function needWorkspace({ hasWorkspace }: Found): void {
  if (!hasWorkspace) throw new ReinsError("not_found", "The database in REINS_DATABASE_URL holds no workspace.");
}

/** For a copy, whose transaction is idle while the other database works. */
export const openPostgresToCopy = (url: string, accept?: Opening["accept"]): Promise<Database> =>
  openPostgres(url, { accept, settings: { idle_in_transaction_session_timeout: "0" } });
