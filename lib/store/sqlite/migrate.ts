import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { Refusal } from "../../core/refusal";
import { filesIn } from "../data-folder";
import { migrationsOf, scriptsAfter } from "../migrations";
import { causeOf } from "../storage-failure";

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
      const { backupName, writeBackup } = await import("../backup");
      await writeBackup(file, join(filesIn(dirname(file)).backups, `${backupName("before-migration")}.tar.gz`));
    }
    // Foreign keys go off before BEGIN, or rebuilding a table would delete the rows that point at it.
    sqlite.exec("PRAGMA foreign_keys = OFF");
    sqlite.exec(`BEGIN IMMEDIATE; ${scripts.join("\n")}; PRAGMA user_version = ${applied + scripts.length}; COMMIT`);
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal("storage_failed", `${file} cannot be opened: ${causeOf(error)}.`);
  } finally {
    sqlite.close();
  }
}
