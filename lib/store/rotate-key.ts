import { existsSync, renameSync } from "node:fs";
import { invalid, Refusal } from "../core/refusal";
import { COMMAND_LINE, recordAction } from "./audit";
import {
  existingDatabaseIn,
  filesIn,
  lockDataFolder,
  newKey,
  type Place,
  readKey,
  secretOf,
  writeKey,
} from "./data-folder";
import { type Database, NO_TIME_LIMIT } from "./database";
import { LOCKS } from "./postgres/connect";
import { needWorkspace, openPostgresToCopy } from "./postgres/open";
import { reseal } from "./reseal";
import { keepKey } from "./set-aside";
import { openSqlite } from "./sqlite/open";
import { causeOf } from "./storage-failure";
import { compareKey, KEY_CHECK, Vault } from "./vault";

const STILL_RUNNING = "Reins is running on this data. Stop every server and worker before rotating the key.";

/** One transaction. `keep` is called once nothing stands in the way, and before anything depends on the new key. */
function handOver(db: Database, from: Vault, to: Vault, keep: () => void): Promise<void> {
  return db.$transaction(async (transaction) => {
    if (db.shared) {
      const [lock] = await transaction.$queryRawUnsafe<{ alone: boolean }[]>(
        `SELECT pg_try_advisory_xact_lock(${LOCKS.running}) AS alone`,
      );
      if (!lock?.alone) throw new Refusal("conflict", STILL_RUNNING);
    }
    const { value: check } = await transaction.setting.findUniqueOrThrow({ where: { key: KEY_CHECK } });
    // An earlier attempt was cut off after its commit.
    if (check === to.derive(KEY_CHECK)) return keep();
    compareKey(check, from);
    keep();
    await reseal(transaction, from, to);
    await recordAction(transaction, COMMAND_LINE, "keys.rotate");
  }, NO_TIME_LIMIT);
}

/**
 * A key that lives in the data folder is replaced there: the new one is on disk before the commit, and takes the old
 * one's place after it, so doing this again finishes what was cut off. Resolves to where the old file is kept.
 */
export async function rotateKey(place: Place, newSecret?: string): Promise<string | undefined> {
  const { dataFolder: folder, databaseUrl, secret } = place;
  const { key, nextKey } = filesIn(folder);
  if (secret && !newSecret)
    throw invalid(
      "The key is in REINS_SECRET, so set REINS_NEW_SECRET to the new one. `openssl rand -hex 32` makes one.",
    );
  const lock = lockDataFolder(folder, STILL_RUNNING);
  const db = await (databaseUrl
    ? openPostgresToCopy(databaseUrl, needWorkspace)
    : openSqlite(existingDatabaseIn(folder)));
  try {
    const present = secretOf(place);
    const next = newSecret ?? (existsSync(nextKey) ? readKey(nextKey) : newKey());
    if (next === present) throw invalid("REINS_NEW_SECRET is the present key.");
    // A key file is read without the spaces around it.
    if (next !== next.trim()) throw invalid("REINS_NEW_SECRET begins or ends with a space or a line break.");
    await handOver(db, new Vault(present), new Vault(next), () => secret || writeKey(nextKey, next)).catch((error) => {
      if (error instanceof Refusal) throw error;
      throw new Refusal(
        "storage_failed",
        `The rotation did not finish: ${causeOf(error)}. Run it again with the same settings.`,
      );
    });
    if (secret) return undefined;
    const kept = keepKey(folder, "before-rotation");
    renameSync(nextKey, key);
    return filesIn(kept).key;
  } finally {
    await db.$disconnect();
    lock.release();
  }
}
