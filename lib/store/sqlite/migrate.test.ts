import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { extract } from "tar";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/own-server";
import { migrate } from "./migrate";

const notesIn = (folder) => new Sqlite(join(folder, "reins.db")).prepare("SELECT * FROM notes").all();

async function atFirstRelease(secondMigration) {
  const folder = temporaryFolder();
  const scripts = join(folder, "scripts");
  const upgrade = () => migrate(join(folder, "reins.db"), scripts);
  mkdirSync(scripts);
  writeFileSync(join(scripts, "1.sql"), "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept');");
  await upgrade();
  writeFileSync(join(scripts, "2.sql"), secondMigration);
  return { folder, upgrade };
}

test("a migration backs up first, and only when there is something to migrate", async () => {
  const { folder, upgrade } = await atFirstRelease("ALTER TABLE notes RENAME text TO body;");
  await upgrade();
  await upgrade();
  expect(notesIn(folder)).toEqual([{ body: "kept" }]);
  const backups = readdirSync(join(folder, "backups"));
  expect(backups).toHaveLength(1);
  const cwd = temporaryFolder();
  await extract({ file: join(folder, "backups", backups[0]), cwd });
  expect(notesIn(cwd)).toEqual([{ text: "kept" }]);
});

test("a migration that fails, or cannot back up, changes nothing", async () => {
  const failing = await atFirstRelease("DELETE FROM notes; DROP TABLE missing;");
  await expect(failing.upgrade()).rejects.toThrow("no such table");
  expect(notesIn(failing.folder)).toEqual([{ text: "kept" }]);

  const blocked = await atFirstRelease("DELETE FROM notes;");
  writeFileSync(join(blocked.folder, "backups"), "");
  await expect(blocked.upgrade()).rejects.toThrow("could not be written");
  expect(notesIn(blocked.folder)).toEqual([{ text: "kept" }]);
});
