import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { Refusal } from "../core/refusal";
import { filesIn } from "./data-folder";
import { PACKAGE_ROOT } from "./package-root";
import { causeOf } from "./storage-failure";

const FOLDER = join(PACKAGE_ROOT, "prisma/migrations/sqlite");

/** Applies the migrations that the database lacks, all or none. SQLite's `user_version` counts those it has. */
export async function migrate(file: string, folder = FOLDER): Promise<void> {
  const sqlite = new Sqlite(file);
  try {
    const migrations = readdirSync(folder).sort();
    const { user_version: applied } = sqlite.prepare("PRAGMA user_version").get() as { user_version: number };
    if (applied > migrations.length) {
      throw new Refusal(
        "conflict",
        "This data was written by a newer release of Reins. Upgrade Reins, or restore an older backup.",
      );
    }
    // Set at every start, since a restored copy has lost it.
    sqlite.exec("PRAGMA journal_mode = WAL");
    if (applied === migrations.length) return;
    if (applied > 0) {
      const { backupName, writeBackup } = await import("./backup");
      await writeBackup(file, join(filesIn(dirname(file)).backups, `${backupName("before-migration")}.tar.gz`));
    }
    const scripts = migrations.slice(applied).map((name) => readFileSync(join(folder, name), "utf8"));
    // Foreign keys go off before BEGIN, or rebuilding a table would delete the rows that point at it.
    sqlite.exec("PRAGMA foreign_keys = OFF");
    sqlite.exec(`BEGIN IMMEDIATE; ${scripts.join("\n")}; PRAGMA user_version = ${migrations.length}; COMMIT`);
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal("storage_failed", `${file} cannot be opened: ${causeOf(error)}.`);
  } finally {
    sqlite.close();
  }
}
