import { subtle } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { ReinsError } from "../core/errors";
import type { Database } from "./database";
import { isWriteConflict, throwStorageError } from "./errors";

const PART_BYTES = 2 ** 19;

/** What keeps a file from being deleted: a stored run, or a deadline by which a run will refer to it. */
export type Holder = { run: string } | { until: Date };

/**
 * Stores bytes once, and returns their id when all of them are on disk. The holder is written first, so the file cannot
 * be deleted meanwhile. Every writer adds the parts that are missing, which also completes a file that a crash left half written.
 */
export async function saveFile(db: Database, bytes: Uint8Array<ArrayBuffer>, holder: Holder): Promise<string> {
  const id = Buffer.from(await subtle.digest("SHA-256", bytes)).toString("hex");
  await db.$transaction([
    // The update locks the row against a deletion in another process.
    db.$executeRaw`INSERT INTO "File" ("id", "size") VALUES (${id}, ${bytes.length})
      ON CONFLICT ("id") DO UPDATE SET "size" = excluded."size"`,
    "run" in holder
      ? db.$executeRaw`INSERT INTO "RunFile" ("runId", "fileId") VALUES (${holder.run}, ${id}) ON CONFLICT DO NOTHING`
      : db.file.updateMany({
          where: { id, OR: [{ keptUntil: null }, { keptUntil: { lt: holder.until } }] },
          data: { keptUntil: holder.until },
        }),
  ]);
  // Parts are written in order, so the count is the first missing part.
  for (let seq = await db.filePart.count({ where: { fileId: id } }); seq * PART_BYTES < bytes.length; seq++) {
    const part = bytes.subarray(seq * PART_BYTES, (seq + 1) * PART_BYTES);
    await db.$executeRaw`INSERT INTO "FilePart" ("fileId", "seq", "bytes") VALUES (${id}, ${seq}, ${part})
      ON CONFLICT DO NOTHING`;
    // SQLite blocks the event loop while it works, so this lets runs continue in between.
    await nextTurn();
  }
  return id;
}

const deleted = () => new ReinsError("not_found", "The file has been deleted.");

export async function openFile(db: Database, id: string): Promise<{ size: number; parts: AsyncIterable<Uint8Array> }> {
  const file = await db.file.findUnique({ where: { id } }).catch(throwStorageError);
  if (!file) throw deleted();
  return { size: file.size, parts: partsOf(db, id, file.size) };
}

async function* partsOf(db: Database, fileId: string, size: number): AsyncIterable<Uint8Array> {
  for (let seq = 0, read = 0; read < size; seq++) {
    const part = await db.filePart
      .findUnique({ where: { fileId_seq: { fileId, seq } }, select: { bytes: true } })
      .catch(throwStorageError);
    if (!part) throw deleted();
    read += part.bytes.length;
    yield part.bytes;
    await nextTurn();
  }
}

export async function loadFile(db: Database, id: string): Promise<Buffer> {
  const parts = [];
  for await (const part of (await openFile(db, id)).parts) parts.push(part);
  return Buffer.concat(parts);
}

export async function deleteUnusedFiles(db: Database): Promise<void> {
  const unused = { runs: { none: {} }, OR: [{ keptUntil: null }, { keptUntil: { lt: new Date() } }] };
  for (const { id } of await db.file.findMany({ where: unused, select: { id: true } })) {
    // If a run in another process starts to use the file just now, the database refuses, and the file stays.
    await db.file
      .deleteMany({ where: { id, ...unused } })
      .catch((error) => isWriteConflict(error) || Promise.reject(error));
    await nextTurn();
  }
}
