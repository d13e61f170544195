import type { Pool } from "pg";
import { migrationsOf, scriptsAfter } from "../migrations";
import { LOCKS } from "./connect";

export type Found = { hasWorkspace: boolean; isOutdated: boolean };

/** Applies the migrations that the database lacks, all or none. If several processes start together, only one migrates. */
export async function migrate(pool: Pool, accept?: (found: Found) => void): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query(`
      BEGIN;
      SELECT pg_advisory_xact_lock(${LOCKS.migrating});
      CREATE TABLE IF NOT EXISTS "Migration" (number integer PRIMARY KEY, "appliedAt" timestamptz NOT NULL DEFAULT now())`);
    let applied = (await client.query('SELECT FROM "Migration"')).rowCount ?? 0;
    const scripts = scriptsAfter(applied, migrationsOf("postgresql"));
    accept?.({
      hasWorkspace: applied > 0 && (await client.query('SELECT FROM "Setting" LIMIT 1')).rowCount === 1,
      isOutdated: scripts.length > 0,
    });
    for (const script of scripts) {
      await client.query(script);
      await client.query('INSERT INTO "Migration" VALUES ($1)', [++applied]);
    }
    await client.query("COMMIT");
  } finally {
    // Closing the connection rolls back whatever is left.
    client.release(true);
  }
}
