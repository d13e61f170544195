import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { Refusal } from "../core/refusal";

/** Where a workspace and its key are, as the settings say. */
export type Place = { dataFolder: string; secret?: string; databaseUrl?: string };

export const filesIn = (folder: string) => ({
  database: join(folder, "reins.db"),
  key: join(folder, "secret.key"),
  lock: join(folder, "lock"),
  /** What a migration or a restore replaced. */
  backups: join(folder, "backups"),
  /** Where the running server can be reached, for `reins link`. */
  address: join(folder, "address.json"),
});

/** Claims the folder for this process. The system lets go of the lock however the process ends. */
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
    throw new Refusal("conflict", ifTaken);
  }
  return { release: () => lock.close() };
}

/** The folder's encryption key, made at the first start. */
export function keyIn(folder: string): string {
  const { key, database } = filesIn(folder);
  if (existsSync(key)) return readFileSync(key, "utf8").trim();
  if (existsSync(database)) {
    throw new Refusal("conflict", `The encryption key is missing. Put it back as ${key}, or set REINS_SECRET to it.`);
  }
  const secret = randomBytes(32).toString("base64url");
  writeKey(folder, secret);
  return secret;
}

/** With PostgreSQL a key is never made, since each process would make its own. */
export function secretOf({ secret, dataFolder, databaseUrl }: Place): string {
  if (secret) return secret;
  if (!databaseUrl || existsSync(filesIn(dataFolder).key)) return keyIn(dataFolder);
  throw new Refusal(
    "invalid_input",
    "With REINS_DATABASE_URL, set REINS_SECRET too, the same in every process. `openssl rand -base64 32` makes one.",
  );
}

/** Whole or not at all: an empty file left by a crash would pass for a key. */
export function writeKey(folder: string, secret: string): void {
  const { key } = filesIn(folder);
  writeFileSync(`${key}.new`, `${secret}\n`, { mode: 0o600, flush: true });
  renameSync(`${key}.new`, key);
}

/** Returns the function that takes the note away again, unless another server has since left its own. */
export function noteAddress(folder: string, address: object): () => void {
  const [file, note] = [filesIn(folder).address, JSON.stringify(address)];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(file, note);
  return () => {
    if (existsSync(file) && readFileSync(file, "utf8") === note) rmSync(file);
  };
}
