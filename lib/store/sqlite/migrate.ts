import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { ReinsError } from "../../core/errors";
import { filesIn } from "../data-folder";
import { causeOf } from "../errors";
import { migrationsOf, scriptsAfter } from "../migrations";

/** Applies the migrations that the database lacks, all or none. SQLite's `user_version` counts those it has. */
export async function migrate(file: string, folder = migrationsOf("sqlite")): Promise<void> {
  const sqlite = new Sqlite(file);
  try {
    const { user_version: applied } = sqlite.prepare("PRAGMA user_version").get() as { user_version: number };
    const scripts = scriptsAfter(applied, folder);
    // Set at every start, since a restored copy has lost it.
    sqlite.exec("PRAGMA journal_mode = WAL");
    if (scripts.length === 0) return;
    if (applied > 0) {
      const { backupName, writeBackup } = await import("../maintenance/backup");
      await writeBackup(file, join(filesIn(dirname(file)).backups, `${backupName("before-migration")}.tar.gz`));
    }
    // Foreign keys go off before BEGIN, or rebuilding a table would delete the rows that point at it.
    sqlite.exec("PRAGMA foreign_keys = OFF");
    sqlite.exec(`BEGIN IMMEDIATE; ${scripts.join("\n")}; PRAGMA user_version = ${applied + scripts.length}; COMMIT`);
  } catch (error) {
    throw error instanceof ReinsError
      ? error
      : new ReinsError("storage_failed", `${file} cannot be opened: ${causeOf(error)}.`);
  } finally {
    sqlite.close();
  }
}
