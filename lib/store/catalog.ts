import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import type { Kind, Specs } from "../core/definitions/kinds";
import { parseJson, stringifyJson } from "../core/json";
import { Refusal } from "../core/refusal";
import type { Reference } from "../core/snapshot";
import type { Prisma } from "../generated/prisma/client";
import type { Database } from "./database";
import { storageFailure } from "./storage-failure";
import { Tables } from "./tables";
import type { Vault } from "./vault";

/** A stored definition. The spec of a model or connection includes its secret. */
export type Entry<K extends Kind = Kind> = {
  id: string;
  kind: K;
  name: string;
  spec: Specs[K];
  revision: number;
  updatedAt: Date;
};

export type Write<K extends Kind = Kind> = Pick<Entry<K>, "kind" | "name" | "spec"> & { formerName?: string };

export type Edit = {
  write?: Write[];
  remove?: Entry[];
  /** Other statements that must succeed or fail with it. */
  along?: Prisma.PrismaPromise<unknown>[];
};

const holdsSecret = (kind: string) => kind === "model" || kind === "connection";

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Every definition, held in memory so that a run never waits to look one up, and written through to the database. */
export class Catalog {
  readonly #entries: Record<Kind, Map<string, Entry>> = {
    model: new Map(),
    connection: new Map(),
    tool: new Map(),
    agent: new Map(),
  };
  readonly #oneAtATime = pLimit(1);
  #derived = new Map<string, unknown>();

  readonly tables: Tables;

  private constructor(
    private readonly db: Database,
    private readonly vault: Vault,
  ) {
    this.tables = new Tables(db);
  }

  static async load(db: Database, vault: Vault): Promise<Catalog> {
    const catalog = new Catalog(db, vault);
    for (const row of await db.definition.findMany()) {
      const entry: Entry = {
        ...row,
        kind: row.kind as Kind,
        spec: parseJson(holdsSecret(row.kind) ? vault.open(row.spec) : row.spec),
      };
      catalog.#entries[entry.kind].set(entry.name, entry);
    }
    return catalog;
  }

  /** Computes something from the definitions once, and keeps it until the next edit. */
  derive<Value>(key: string, compute: () => Value): Value {
    if (!this.#derived.has(key)) this.#derived.set(key, compute());
    return this.#derived.get(key) as Value;
  }

  list<K extends Kind>(kind: K): readonly Entry<K>[] {
    return this.derive(
      `list/${kind}`,
      () => [...this.#entries[kind].values()].sort((a, b) => byName(a.name, b.name)) as Entry<K>[],
    );
  }

  find<K extends Kind>(kind: K, name: string): Entry<K> | undefined {
    return this.#entries[kind].get(name) as Entry<K> | undefined;
  }

  get<K extends Kind>(kind: K, name: string): Entry<K> {
    const entry = this.find(kind, name);
    if (!entry) throw new Refusal("not_found", `There is no ${kind} named "${name}".`);
    return entry;
  }

  referenceTo(kind: Kind, name: string): Reference {
    return { id: this.find(kind, name)?.id, name };
  }

  resolve<K extends Kind>(kind: K, { id, name }: Reference): Entry<K> {
    return this.list(kind).find((entry) => entry.id === id) ?? this.get(kind, name);
  }

  /** Applies an edit whole or not at all. No other edit comes between `plan` and the commit, so its checks hold. */
  edit(plan: () => Edit | Promise<Edit>): Promise<void> {
    return this.#oneAtATime(async () => {
      const { write = [], remove = [], along = [] } = await plan();
      const replaced = write.map(({ kind, name, formerName }) => this.find(kind, formerName ?? name));
      const written = write.map(({ kind, name, spec }, i): Entry => {
        const { id = randomUUID(), revision = 0 } = replaced[i] ?? {};
        return { id, kind, name, spec, revision: revision + 1, updatedAt: new Date() };
      });
      const gone = [...remove, ...replaced.filter((entry) => entry !== undefined)];
      await this.db
        .$transaction([
          this.db.definition.deleteMany({ where: { id: { in: gone.map(({ id }) => id) } } }),
          this.db.definition.createMany({ data: written.map((entry) => ({ ...entry, spec: this.#encode(entry) })) }),
          ...along,
        ])
        .catch((error) => Promise.reject(storageFailure(error)));
      for (const { kind, name } of gone) this.#entries[kind].delete(name);
      for (const entry of written) this.#entries[entry.kind].set(entry.name, entry);
      this.#derived = new Map();
    });
  }

  #encode({ kind, spec }: Entry): string {
    return holdsSecret(kind) ? this.vault.seal(stringifyJson(spec)) : stringifyJson(spec);
  }
}
