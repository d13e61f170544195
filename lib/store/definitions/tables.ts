import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { invalid } from "../../core/errors";
import type { Table } from "../../core/tools/table";
import type { Database } from "../database";
import { throwStorageError } from "../errors";

/** Uploaded rows, stored once by content. A tool holds only the id, so its snapshots stay small and keep their rows. */
export class Tables {
  readonly #recent = new LRUCache<string, Table>({
    max: 8,
    ignoreFetchAbort: true,
    fetchMethod: async (id) => {
      const row = await this.db.table.findUnique({ where: { id } });
      if (!row) throw invalid("The tool's rows are not on this server. Upload its file again.");
      return JSON.parse(row.content);
    },
  });

  constructor(private readonly db: Database) {}

  /** Takes a Table as JSON, the form in which it leaves the thread that read it. */
  async save(content: string): Promise<string> {
    const id = createHash("sha256").update(content).digest("hex");
    const { db } = this;
    await db
      .$transaction([
        db.unused.deleteMany({ where: { id } }),
        db.table.upsert({ where: { id }, create: { id, content }, update: { id }, select: { id: true } }),
      ])
      .catch(throwStorageError);
    return id;
  }

  load(id: string): Promise<Table> {
    return this.#recent.forceFetch(id);
  }
}
