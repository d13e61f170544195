import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { ReinsError } from "../../core/errors";
import { filesIn } from "../data-folder";
import { writeBackup } from "../maintenance/backup";
import { copyWorkspace } from "../maintenance/copy";
import { openSqlite } from "../sqlite/open";
import type { Found } from "./migrate";
import { needWorkspace, openPostgresToCopy } from "./open";

/** Migrating would change the data under the servers that use it, and leave no backup to go back to. */
function needPresentRelease(found: Found): void {
  needWorkspace(found);
  if (found.isOutdated)
    throw new ReinsError(
      "conflict",
      "This data is from an older release. Back it up with that release, or with pg_dump.",
    );
}

/** A backup of PostgreSQL is a SQLite file too, so it can be restored into either. */
export async function writePostgresBackup(url: string, archive: string, key?: string): Promise<void> {
  mkdirSync(dirname(archive), { recursive: true, mode: 0o700 });
  const source = await openPostgresToCopy(url, needPresentRelease);
  const staging = mkdtempSync(`${archive}.copy-`);
  try {
    const { database } = filesIn(staging);
    await copyWorkspace(source, await openSqlite(database));
    await writeBackup(database, archive, key);
  } finally {
    rmSync(staging, { recursive: true });
    await source.$disconnect();
  }
}
