import { createHash } from "node:crypto";
import { ReinsError } from "../core/errors";
import { stringifyJson } from "../core/json/json";
import type { Actor } from "../core/run/events";
import type { Database } from "./database";
import { newId } from "./database";

const KEPT_MS = 7 * 24 * 3_600_000;

export const digestOf = (value: unknown): string =>
  createHash("sha256").update(stringifyJson(value)).digest("base64url");

/** The id for the run of a request. It is the same whenever the same actor sends the same key. */
export async function runIdFor(db: Database, by: Actor, idempotencyKey: string, request: unknown): Promise<string> {
  const [key, fingerprint] = [digestOf([by.id, idempotencyKey]), digestOf(request)];
  const receipt = await db.receipt.upsert({
    where: { key },
    create: { key, fingerprint, runId: newId() },
    update: { key },
  });
  if (receipt.fingerprint !== fingerprint)
    throw new ReinsError("conflict", "That idempotency key was used for a different request. Use a new key.");
  return receipt.runId;
}

/** The run that this very request has started already, if it has. It stores nothing. */
export async function runOfKey(db: Database, by: Actor, idempotencyKey: string, request: unknown) {
  const where = { key: digestOf([by.id, idempotencyKey]), fingerprint: digestOf(request) };
  const id = (await db.receipt.findFirst({ where }))?.runId;
  return id && (await db.run.count({ where: { id } })) > 0 ? id : undefined;
}

export const forgetOldReceipts = (db: Database) =>
  db.receipt.deleteMany({ where: { createdAt: { lt: new Date(Date.now() - KEPT_MS) } } });
