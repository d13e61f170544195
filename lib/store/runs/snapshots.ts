import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { Snapshot } from "../../core/run/snapshot";
import type { Database } from "../database";
import { throwStorageError } from "../errors";
import { type StoredSnapshot, upgradeSnapshot } from "./upgrade";

/** Snapshots by content hash, so that a thousand runs share one copy, on disk and in memory. */
export class Snapshots {
  readonly #cache = new LRUCache<string, Snapshot>({ maxSize: 64 * 2 ** 20 });

  constructor(private readonly db: Database) {}

  async save(snapshot: Snapshot): Promise<string> {
    const content = stringifyJson(snapshot);
    const hash = createHash("sha256").update(content).digest("base64url").slice(0, 32);
    const { db } = this;
    // A cached snapshot is written too, because the stored one may have been deleted as unused.
    await db
      .$transaction([
        db.unused.deleteMany({ where: { id: hash } }),
        db.snapshot.upsert({ where: { hash }, create: { hash, content }, update: { hash }, select: { hash: true } }),
      ])
      .catch(throwStorageError);
    if (!this.#cache.has(hash)) this.#cache.set(hash, snapshot, { size: content.length });
    return hash;
  }

  async load(hash: string): Promise<Snapshot> {
    const cached = this.#cache.get(hash);
    if (cached) return cached;
    const { content } = await this.db.snapshot.findUniqueOrThrow({ where: { hash } }).catch(throwStorageError);
    const snapshot = upgradeSnapshot(parseJson<StoredSnapshot>(content));
    this.#cache.set(hash, snapshot, { size: content.length });
    return snapshot;
  }
}

/** A snapshot, and those of the agents that it calls at any depth. */
export async function withInnerSnapshots(snapshots: Snapshots, hash: string): Promise<Snapshot[]> {
  const hashes = new Set([hash]);
  const all: Snapshot[] = [];
  // The loop also visits the hashes that it adds.
  for (const each of hashes) {
    const snapshot = await snapshots.load(each);
    all.push(snapshot);
    for (const { inner } of snapshot.tools) if (inner && "snapshot" in inner) hashes.add(inner.snapshot);
  }
  return all;
}
