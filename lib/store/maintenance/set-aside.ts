import { copyFileSync, existsSync, mkdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { filesIn } from "../data-folder";
import { backupName } from "./backup";

/** Creates a folder under `backups`, with a copy of the key. */
export function keepKey(folder: string, reason: string): string {
  const { key, backups } = filesIn(folder);
  const place = join(backups, backupName(reason));
  mkdirSync(place, { recursive: true, mode: 0o700 });
  if (existsSync(key)) copyFileSync(key, filesIn(place).key);
  return place;
}

/** Moves the database into a folder that works as a data folder. It is not archived, since it may be unreadable. */
export function setAside(folder: string, reason: string): string | undefined {
  const { database, key } = filesIn(folder);
  const files = [database, `${database}-wal`, `${database}-shm`].filter(existsSync);
  if (files.length === 0 && !existsSync(key)) return undefined;
  const place = keepKey(folder, reason);
  for (const file of files) renameSync(file, join(place, basename(file)));
  return place;
}
