import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { Refusal } from "../core/refusal";
import { PACKAGE_ROOT } from "./package-root";

const FOLDER = join(PACKAGE_ROOT, "prisma/migrations/sqlite");

/** Applies the migrations that the database lacks, all or none. SQLite's `user_version` counts those it has. */
export function migrate(file: string): void {
  const sqlite = new Sqlite(file);
  try {
    const migrations = readdirSync(FOLDER).sort();
    const { user_version: applied } = sqlite.prepare("PRAGMA user_version").get() as { user_version: number };
    if (applied > migrations.length) {
      throw new Refusal(
        "conflict",
        `${file} was written by a newer release of Reins. Upgrade Reins, or restore a backup.`,
      );
    }
    if (applied === migrations.length) return;
    const scripts = migrations.slice(applied).map((name) => readFileSync(join(FOLDER, name), "utf8"));
    // Foreign keys go off before BEGIN, or rebuilding a table would delete the rows that point at it.
    sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF");
    sqlite.exec(`BEGIN IMMEDIATE; ${scripts.join("\n")}; PRAGMA user_version = ${migrations.length}; COMMIT`);
  } finally {
    sqlite.close();
  }
}
