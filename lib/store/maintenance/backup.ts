import { createWriteStream, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import Sqlite from "libsql";
import { create } from "tar";
import { ReinsError } from "../../core/errors";
import { filesIn, writeKey } from "../data-folder";
import { causeOf } from "../errors";
import { compareKey, KEY_CHECK, Vault } from "../vault";

export const backupName = (purpose: string): string => `${purpose}-${new Date().toISOString().replace(/[:.]/g, "-")}`;

/** Archives the database as of one moment, even while a server writes to it. A failure leaves no partial archive. */
export async function writeBackup(database: string, archive: string, key?: string): Promise<void> {
  let staging: string | undefined;
  const sqlite = new Sqlite(database);
  try {
    mkdirSync(dirname(archive), { recursive: true, mode: 0o700 });
    staging = mkdtempSync(`${archive}.partial-`);
    sqlite.exec("PRAGMA busy_timeout = 5000");
    sqlite.prepare("VACUUM INTO ?").run(filesIn(staging).database);
    if (key) {
      // A wrong key would otherwise show only when the backup is needed.
      const { value } = sqlite.prepare("SELECT value FROM Setting WHERE key = ?").get(KEY_CHECK) as { value: string };
      compareKey(value, new Vault(key));
      writeKey(filesIn(staging).key, key);
    }
    const packed = join(staging, "archive");
    await pipeline(
      create({ cwd: staging, gzip: true, portable: true }, readdirSync(staging)),
      createWriteStream(packed, { mode: 0o600, flush: true }),
    );
    renameSync(packed, archive);
  } catch (error) {
    if (error instanceof ReinsError) throw error;
    throw new ReinsError("storage_failed", `The backup ${archive} could not be written: ${causeOf(error)}.`);
  } finally {
    sqlite.close();
    if (staging) rmSync(staging, { recursive: true });
  }
}
