import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../../core/refusal";
import { writeBackup } from "../backup";
import { copyWorkspace } from "../copy";
import { filesIn } from "../data-folder";
import { openSqlite } from "../sqlite/open";
import { openPostgresToCopy } from "./open";

/** A backup of PostgreSQL is a SQLite file too, so it can be restored into either. */
export async function writePostgresBackup(url: string, archive: string, key?: string): Promise<void> {
  mkdirSync(dirname(archive), { recursive: true, mode: 0o700 });
  const source = await openPostgresToCopy(url);
  const staging = mkdtempSync(`${archive}.copy-`);
  try {
    const { database } = filesIn(staging);
    const { setting } = await copyWorkspace(source, await openSqlite(database));
    if (setting === 0) throw new Refusal("not_found", "The database in REINS_DATABASE_URL holds no workspace.");
    await writeBackup(database, archive, key);
  } finally {
    rmSync(staging, { recursive: true });
    await source.$disconnect();
  }
}
