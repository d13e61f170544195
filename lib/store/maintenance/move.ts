import { existsSync } from "node:fs";
import { ReinsError } from "../../core/errors";
import { filesIn, keyIn, lockDataFolder, markAsMoved } from "../data-folder";
import { openPostgresToCopy } from "../postgres/open";
import { openSqlite } from "../sqlite/open";
import { checkKey, Vault } from "../vault";
import { copyWorkspace } from "./copy";
import { setAside } from "./set-aside";

/** Copies a stopped server's SQLite data into PostgreSQL. The file is then moved away, so that its runs cannot continue in both. */
export async function moveToPostgres(folder: string, url: string, secret?: string) {
  const { database, movedMarker } = filesIn(folder);
  if (!existsSync(database)) {
    const hint = existsSync(movedMarker) ? "It is in PostgreSQL already." : "Set REINS_DATA as the server has it.";
    throw new ReinsError("not_found", `There is no SQLite data in ${folder}. ${hint}`);
  }
  const lock = lockDataFolder(folder, "Reins is running on this data folder. Stop it before moving.");
  const source = await openSqlite(database);
  await checkKey(source, new Vault(secret ?? keyIn(folder)));
  const target = await openPostgresToCopy(url);
  const counts = await copyWorkspace(source, target).finally(() => target.$disconnect());
  await source.$disconnect();
  markAsMoved(folder);
  const formerData = setAside(folder, "before-move");
  lock.release();
  return { counts, formerData };
}
