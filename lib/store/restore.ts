import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { extract } from "tar";
import { next } from "../core/next";
import { Refusal } from "../core/refusal";
import { isOver, STATUSES } from "../core/run-state";
import { backupName } from "./backup";
import { filesIn, keyIn, lockDataFolder, writeKey } from "./data-folder";
import { type Database, openDatabase } from "./database";
import { Journal } from "./journal";
import { causeOf } from "./storage-failure";
import { checkKey, Vault } from "./vault";

export type Restored = { cancelledRuns: number; formerData?: string };

/** Checks and prepares the backup beside the folder's data, which is untouched until then and kept afterwards. */
export async function restoreBackup(archive: string, folder: string, secret?: string): Promise<Restored> {
  const lock = lockDataFolder(folder, "Reins is running on this data folder. Stop it before restoring.");
  const staging = mkdtempSync(join(folder, "restoring-"));
  try {
    const staged = filesIn(staging);
    await unpack(archive, staging);
    const key = secret ?? [staging, folder].filter((place) => existsSync(filesIn(place).key)).map(keyIn)[0];
    if (!key) throw new Refusal("conflict", "This backup holds no encryption key. Set REINS_SECRET to it.");

    const db = await openDatabase(staged.database);
    await checkKey(db, new Vault(key));
    const cancelledRuns = await cancelUnfinished(db);
    // The copy is whole in one file, whatever the open connection still holds in its write-ahead log.
    const ready = join(staging, "ready.db");
    await db.$executeRawUnsafe("VACUUM INTO ?", ready);
    await db.$disconnect();

    const formerData = setAside(folder);
    if (!secret) writeKey(folder, key);
    renameSync(ready, filesIn(folder).database);
    return { cancelledRuns, formerData };
  } finally {
    rmSync(staging, { recursive: true });
    lock.release();
  }
}

async function unpack(archive: string, staging: string): Promise<void> {
  const { database, key } = filesIn(staging);
  const wanted = [database, key].map((file) => basename(file));
  try {
    await extract({
      file: archive,
      cwd: staging,
      strict: true,
      preserveOwner: false,
      filter: (path, entry) => wanted.includes(path) && "type" in entry && entry.type === "File",
    });
  } catch (error) {
    throw new Refusal("invalid_input", `${archive} cannot be read as a backup: ${causeOf(error)}.`);
  }
  if (!existsSync(database)) throw new Refusal("invalid_input", `${archive} is not a backup of Reins.`);
}

/** They may have gone on after the backup was made, so running them again could repeat a payment. */
async function cancelUnfinished(db: Database): Promise<number> {
  const journal = new Journal(db);
  const status = { in: STATUSES.filter((status) => !isOver(status)) };
  const unfinished = await db.run.findMany({ where: { status }, select: { id: true } });
  for (const { id } of unfinished) {
    const log = await journal.open(id);
    log.append({ type: "stop-requested", restored: true });
    for (let step = next(log.state); step.do === "record"; step = next(log.state)) log.append(step.event);
    await log.committed();
  }
  return unfinished.length;
}

/** Moved rather than backed up, since the reason for the restore may be that it can no longer be read. */
function setAside(folder: string): string | undefined {
  const { database, key, backups } = filesIn(folder);
  const files = [database, `${database}-wal`, `${database}-shm`, key].filter(existsSync);
  if (files.length === 0) return undefined;
  const place = join(backups, backupName("before-restore"));
  mkdirSync(place, { recursive: true, mode: 0o700 });
  for (const file of files) renameSync(file, join(place, basename(file)));
  return place;
}
