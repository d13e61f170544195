import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { parseJson, stringifyJson } from "../core/json";
import type { Snapshot } from "../core/snapshot";
import type { Database } from "./database";
import { asStorageFailure } from "./storage-failure";
import { type StoredSnapshot, upgradeSnapshot } from "./upgrade";

/** Snapshots by content hash, so that a thousand runs share one copy, on disk and in memory. */
export class Snapshots {
  readonly #cache = new LRUCache<string, Snapshot>({ maxSize: 64 * 2 ** 20 });

  constructor(private readonly db: Database) {}

  async save(snapshot: Snapshot): Promise<string> {
    const content = stringifyJson(snapshot);
    const hash = createHash("sha256").update(content).digest("base64url").slice(0, 32);
    if (this.#cache.has(hash)) return hash;
    await this.db.snapshot
      .upsert({ where: { hash }, create: { hash, content }, update: { hash }, select: { hash: true } })
      .catch(asStorageFailure);
    this.#cache.set(hash, snapshot, { size: content.length });
    return hash;
  }

  async load(hash: string): Promise<Snapshot> {
    const cached = this.#cache.get(hash);
    if (cached) return cached;
    const { content } = await this.db.snapshot.findUniqueOrThrow({ where: { hash } }).catch(asStorageFailure);
    const snapshot = upgradeSnapshot(parseJson<StoredSnapshot>(content));
    this.#cache.set(hash, snapshot, { size: content.length });
    return snapshot;
  }
}
