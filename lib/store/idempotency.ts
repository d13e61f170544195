import { createHash } from "node:crypto";
import { ReinsError } from "../core/errors";
import { stringifyJson } from "../core/json/json";
import type { Actor } from "../core/run/events";
import { type Database, newId } from "./database";

const KEPT_MS = 7 * 24 * 3_600_000;

export const digestOf = (value: unknown): string =>
  createHash("sha256").update(stringifyJson(value)).digest("base64url");

/** The id for a request's run. It is the same whenever the same actor sends the same key. */
export async function runIdFor(db: Database, by: Actor, idempotencyKey: string, request: unknown): Promise<string> {
  const [key, fingerprint] = [digestOf([by.id, idempotencyKey]), digestOf(request)];
  const stored = await db.idempotencyKey.upsert({
    where: { key },
    create: { key, fingerprint, runId: newId() },
    update: { key },
  });
  if (stored.fingerprint !== fingerprint)
    throw new ReinsError("conflict", "That idempotency key was used for a different request. Use a new key.");
  return stored.runId;
}

/** The run that this same request has started already, if any. It stores nothing. */
export async function runOfKey(db: Database, by: Actor, idempotencyKey: string, request: unknown) {
  const where = { key: digestOf([by.id, idempotencyKey]), fingerprint: digestOf(request) };
  const id = (await db.idempotencyKey.findFirst({ where }))?.runId;
  return id && (await db.run.count({ where: { id } })) > 0 ? id : undefined;
}

/** Deletes, after a week, the rows that lead from a request to its run. */
export async function deleteOldRequestKeys(db: Database): Promise<void> {
  const where = { createdAt: { lt: new Date(Date.now() - KEPT_MS) } };
  await db.idempotencyKey.deleteMany({ where });
  await db.openAiHistory.deleteMany({ where });
}
