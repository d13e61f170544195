import { createCipheriv, createDecipheriv, createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { ReinsError } from "../core/errors";
import type { Database } from "./database";

const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts with AES-256-GCM, and derives a separate key for each other purpose from the one secret. */
export class Vault {
  readonly #secret: string;
  readonly #key: Buffer;

  constructor(secret: string) {
    this.#secret = secret;
    this.#key = Buffer.from(this.derive("encryption"), "base64url");
  }

  derive(purpose: string): string {
    return createHmac("sha256", this.#secret).update(purpose).digest("base64url");
  }

  seal(text: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#key, iv);
    return Buffer.concat([iv, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]).toString("base64");
  }

  open(sealed: string): string {
    const bytes = Buffer.from(sealed, "base64");
    const decipher = createDecipheriv("aes-256-gcm", this.#key, bytes.subarray(0, IV_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString("utf8");
  }

  hasSealed(text: string): boolean {
    try {
      this.open(text);
      return true;
    } catch {
      return false;
    }
  }
}

const sha256 = (text: string) => createHash("sha256").update(text).digest();

/** Compares in constant time, so that the response time reveals nothing about the secret. */
export const isSameSecret = (a: string, b: string): boolean => timingSafeEqual(sha256(a), sha256(b));

export const KEY_CHECK = "key-check";

/** A database belongs to the key that it was first opened with. */
export async function checkKey(db: Database, vault: Vault): Promise<void> {
  const stored =
    (await db.setting.findUnique({ where: { key: KEY_CHECK } })) ??
    (await db.setting.upsert({
      where: { key: KEY_CHECK },
      create: { key: KEY_CHECK, value: vault.derive(KEY_CHECK) },
      update: { key: KEY_CHECK },
    }));
  compareKey(stored.value, vault);
}

/** `check` is the database's KEY_CHECK setting. */
export function compareKey(check: string, vault: Vault): void {
  if (check !== vault.derive(KEY_CHECK)) {
    throw new ReinsError(
      "conflict",
      "The encryption key is not the one that this data was written with. Check REINS_SECRET and secret.key.",
    );
  }
}
