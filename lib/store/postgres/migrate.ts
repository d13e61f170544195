import type { Pool } from "pg";
import { migrationsOf, scriptsAfter } from "../migrations";

/** Any number, so long as no other program on the database locks the same. */
const LOCK = 7_265_696_073;

/** Applies the migrations that the database lacks, all or none. Of processes that start together, one does it. */
export async function migrate(pool: Pool): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query(`
      BEGIN;
      SELECT pg_advisory_xact_lock(${LOCK});
      CREATE TABLE IF NOT EXISTS "Migration" (number integer PRIMARY KEY, "appliedAt" timestamptz NOT NULL DEFAULT now())`);
    let applied = (await client.query('SELECT FROM "Migration"')).rowCount ?? 0;
    for (const script of scriptsAfter(applied, migrationsOf("postgresql"))) {
      await client.query(script);
      await client.query('INSERT INTO "Migration" VALUES ($1)', [++applied]);
    }
    await client.query("COMMIT");
  } finally {
    // Closing the connection rolls back whatever is left.
    client.release(true);
  }
}
