import { existsSync, renameSync } from "node:fs";
import { invalid, ReinsError } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import { COMMAND_LINE, recordAction } from "../audit";
import {
  existingDatabaseIn,
  filesIn,
  lockDataFolder,
  newKey,
  type Place,
  readKey,
  secretOf,
  writeKey,
} from "../data-folder";
import type { Queries } from "../database";
import { type Database, NO_TIME_LIMIT } from "../database";
import { EDITS, holdsSecret } from "../definitions/definitions";
import { causeOf } from "../errors";
import { LOCKS } from "../postgres/connect";
import { needWorkspace, openPostgresToCopy } from "../postgres/open";
import { openSqlite } from "../sqlite/open";
import { compareKey, KEY_CHECK, Vault } from "../vault";
import { keepKey } from "./set-aside";

/** Decrypts every secret with `from`, and encrypts it with `to`. */
async function reseal(db: Queries, from: Vault, to: Vault): Promise<void> {
  // The samples' token is derived from the key, and stored like any other secret.
  const again = (sealed: string) => to.seal(from.open(sealed).replaceAll(from.derive("samples"), to.derive("samples")));

  for (const { id, kind, spec } of await db.definition.findMany()) {
    if (holdsSecret(kind)) await db.definition.update({ where: { id }, data: { spec: again(spec) } });
  }
  for (const { id, spec } of await db.trigger.findMany()) {
    const { secret, ...rest } = parseJson<{ secret?: string }>(spec);
    if (secret)
      await db.trigger.update({ where: { id }, data: { spec: stringifyJson({ ...rest, secret: again(secret) }) } });
  }
  const withTokens = { where: { callerTokens: { not: null } }, select: { id: true, callerTokens: true } };
  for (const { id, callerTokens } of await db.run.findMany(withTokens)) {
    await db.run.update({ where: { id }, data: { callerTokens: callerTokens && again(callerTokens) } });
  }
  for (const { key, value } of await db.setting.findMany()) {
    const set = (value: string) => db.setting.update({ where: { key }, data: { value } });
    if (key === KEY_CHECK) await set(to.derive(KEY_CHECK));
    else if (key === EDITS) await set(String(Number(value) + 1));
    else if (from.hasSealed(value)) await set(again(value));
  }
  // Their cookies were signed with the old key.
  await db.session.deleteMany();
}

const STILL_RUNNING = "Reins is running on this data. Stop every server and worker before rotating the key.";

/** Rotates in one transaction. `keep` stores the new key: it is called after the checks, and before any data needs that key. */
function handOver(db: Database, from: Vault, to: Vault, keep: () => void): Promise<void> {
  return db.$transaction(async (transaction) => {
    if (db.shared) {
      const [lock] = await transaction.$queryRawUnsafe<{ alone: boolean }[]>(
        `SELECT pg_try_advisory_xact_lock(${LOCKS.running}) AS alone`,
      );
      if (!lock?.alone) throw new ReinsError("conflict", STILL_RUNNING);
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
 * If the key is a file in the data folder, the new key is written beside it before the commit, and replaces it after.
 * So running this again completes an interrupted rotation. Resolves to the path of the old key's copy.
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
      if (error instanceof ReinsError) throw error;
      throw new ReinsError(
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
