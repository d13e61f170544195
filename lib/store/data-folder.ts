import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { invalid, ReinsError } from "../core/errors";

/** Where a workspace and its key are, as the settings say. */
export type Place = { dataFolder: string; secret?: string; databaseUrl?: string };

export const filesIn = (folder: string) => ({
  database: join(folder, "reins.db"),
  key: join(folder, "secret.key"),
  /** The key that a rotation is moving to. */
  nextKey: join(folder, "secret.key.next"),
  /** Says that the folder's workspace is in PostgreSQL. */
  movedMarker: join(folder, "data-is-in-postgresql"),
  lock: join(folder, "lock"),
  /** What a migration or a restore replaced. */
  backups: join(folder, "backups"),
  /** Where the running server can be reached, for `reins link`. */
  address: join(folder, "address.json"),
});

/** Locks the folder for this process. The operating system releases the lock when the process ends, even in a crash. */
export function lockDataFolder(
  folder: string,
  ifTaken = `Another Reins is running on ${folder}. Stop it, or set REINS_DATA to another folder.`,
): { release(): void } {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = new Sqlite(filesIn(folder).lock);
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (error) {
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    throw new ReinsError("conflict", ifTaken);
  }
  return { release: () => lock.close() };
}

export function markAsMoved(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(filesIn(folder).movedMarker, "");
}

/** A forgotten REINS_DATABASE_URL must not start an empty workspace, which people would mistake for the real one. */
export function refuseIfMoved(folder: string): void {
  const { database, movedMarker } = filesIn(folder);
  if (existsSync(movedMarker) && !existsSync(database))
    throw new ReinsError(
      "conflict",
      `The data of ${folder} is in PostgreSQL, so set REINS_DATABASE_URL. To begin anew on SQLite, delete ${movedMarker}`,
    );
}

/** The SQLite file, for a command that has nothing to do without one. */
export function existingDatabaseIn(folder: string): string {
  const { database } = filesIn(folder);
  refuseIfMoved(folder);
  if (existsSync(database)) return database;
  throw new ReinsError("not_found", `There is no data in ${folder}. Set REINS_DATA as the server has it.`);
}

export const newKey = (): string => randomBytes(32).toString("base64url");

export const readKey = (file: string): string => readFileSync(file, "utf8").trim();

/** The folder's encryption key, made at the first start. */
export function keyIn(folder: string): string {
  const { key, database } = filesIn(folder);
  if (existsSync(key)) return readKey(key);
  if (existsSync(database)) {
    throw new ReinsError(
      "conflict",
      `The encryption key is missing. Put it back as ${key}, or set REINS_SECRET to it.`,
    );
  }
  const secret = newKey();
  writeKey(key, secret);
  return secret;
}

/** With PostgreSQL a key is never made, since each process would make its own. */
export function secretOf({ secret, dataFolder, databaseUrl }: Place): string {
  if (secret) return secret;
  if (!databaseUrl || existsSync(filesIn(dataFolder).key)) return keyIn(dataFolder);
  throw invalid(
    "With REINS_DATABASE_URL, set REINS_SECRET too, the same in every process. After `reins move` it is the content of the server's secret.key. For an empty database, `openssl rand -hex 32` makes one.",
  );
}

/** The write is atomic, because an empty file left by a crash would be read as a key. */
export function writeKey(file: string, secret: string): void {
  writeFileSync(`${file}.new`, `${secret}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
  // Syncing the folder makes the rename survive a power cut. Windows cannot open a folder.
  if (process.platform === "win32") return;
  const folder = openSync(dirname(file), "r");
  fsyncSync(folder);
  closeSync(folder);
}

/** Writes the address file. The returned function deletes it, unless another server has replaced it. */
export function noteAddress(folder: string, address: object): () => void {
  const [file, note] = [filesIn(folder).address, JSON.stringify(address)];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(file, note);
  return () => {
    if (existsSync(file) && readFileSync(file, "utf8") === note) rmSync(file);
  };
}
