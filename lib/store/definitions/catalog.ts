import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import type { Kind, Specs } from "../../core/definitions/kinds";
import { ReinsError } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { Reference } from "../../core/run/snapshot";
import type { Definition } from "../../generated/prisma/client";
import type { Database, Statement } from "../database";
import { isWriteConflict, storageError, throwStorageError } from "../errors";
import { notifyOthers } from "../notifications";
import { checkKey, type Vault } from "../vault";
import { Tables } from "./tables";

/** A stored definition. The spec of a model or connection includes its secret. */
export type Entry<K extends Kind = Kind> = {
  id: string;
  kind: K;
  name: string;
  spec: Specs[K];
  revision: number;
  updatedAt: Date;
  /** An agent's earlier names. Callers can still use them. */
  formerNames?: string[];
};

export type Write<K extends Kind = Kind> = Pick<Entry<K>, "kind" | "name" | "spec"> & {
  formerName?: string;
  /** The id to use if the definition is new. */
  newId?: string;
};

export type Edit = {
  write?: Write[];
  remove?: Entry[];
  /** Other statements that must succeed or fail with it. */
  along?: Statement[];
};

/** The setting that counts edits. An edit commits only if the count has not changed since its checks were made. */
export const EDITS = "catalog-edits";

export const holdsSecret = (kind: string) => kind === "model" || kind === "connection";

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
  #adapted = (entry: Entry) => entry;
  /** The count of edits that these entries reflect. */
  #edits?: string;
  #nextRefresh?: Promise<void>;

  readonly tables: Tables;

  private constructor(
    private readonly db: Database,
    private readonly vault: Vault,
  ) {
    this.tables = new Tables(db);
  }

  static async load(db: Database, vault: Vault): Promise<Catalog> {
    const catalog = new Catalog(db, vault);
    await db.setting.upsert({ where: { key: EDITS }, create: { key: EDITS, value: "0" }, update: { key: EDITS } });
    await catalog.#catchUp();
    return catalog;
  }

  /** Loads the edits that other processes made before this call. Calls at the same time share one query. */
  async refresh(): Promise<void> {
    if (!this.db.shared) return;
    this.#nextRefresh ??= this.#oneAtATime(() => {
      this.#nextRefresh = undefined;
      return this.#catchUp().catch(throwStorageError);
    });
    return this.#nextRefresh;
  }

  /** Changes how this process sees definitions, without changing what is stored. */
  adapt(adaptation: (entry: Entry) => Entry): void {
    this.#adapted = adaptation;
    this.#replace([], this.#all());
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
    if (!entry) throw new ReinsError("not_found", `There is no ${kind} named "${name}".`);
    return entry;
  }

  /** An agent by its name, or by one that it had before and that no agent has taken since. */
  agentCalled(name: string): Entry<"agent"> | undefined {
    const byFormerName = () =>
      new Map(this.list("agent").flatMap((agent) => (agent.formerNames ?? []).map((former) => [former, agent])));
    return this.find("agent", name) ?? this.derive("former-names", byFormerName).get(name);
  }

  referenceTo(kind: Kind, name: string): Reference {
    return { id: this.find(kind, name)?.id, name };
  }

  resolve<K extends Kind>(kind: K, { id, name }: Reference): Entry<K> {
    return this.withId(kind, id) ?? this.get(kind, name);
  }

  withId<K extends Kind>(kind: K, id: string | undefined): Entry<K> | undefined {
    return this.derive(`ids/${kind}`, () => new Map(this.list(kind).map((entry) => [entry.id, entry]))).get(id ?? "");
  }

  /** Changes definitions atomically. If another process edits first, `plan` is called again, so that its checks stay true. */
  edit(plan: () => Edit | Promise<Edit>): Promise<void> {
    return this.#oneAtATime(async () => {
      do if (this.db.shared) await this.#catchUp().catch(throwStorageError);
      while (!(await this.#commit(await plan())));
    });
  }

  /** Resolves to false if another process edited first. */
  async #commit({ write: planned = [], remove = [], along = [] }: Edit): Promise<boolean> {
    const { db } = this;
    const agentNames = planned.flatMap(({ kind, name }) => (kind === "agent" ? name : []));
    const write = [...planned, ...this.#formerHoldersOf(agentNames, planned, remove)];
    const replaced = write.map(({ kind, name, formerName }) => this.find(kind, formerName ?? name));
    const written = write.map(({ kind, name, formerName, spec, newId = randomUUID() }, i): Entry => {
      const { id = newId, revision = 0, formerNames: before = [] } = replaced[i] ?? {};
      const formerNames = before
        .concat((kind === "agent" && formerName) || [])
        .filter((each) => !agentNames.includes(each));
      return { id, kind, name, spec, revision: revision + 1, updatedAt: new Date(), formerNames };
    });
    const gone = [...remove, ...replaced.filter((entry) => entry !== undefined)];
    const edits = String(Number(this.#edits) + 1);
    try {
      await db.$transaction([
        db.setting.update({ where: { key: EDITS, value: this.#edits }, data: { value: edits } }),
        db.definition.deleteMany({ where: { id: { in: gone.map(({ id }) => id) } } }),
        db.definition.createMany({ data: written.map((entry) => this.#encode(entry)) }),
        ...along,
        ...notifyOthers(db, [{ edited: true }]),
      ]);
    } catch (error) {
      if (db.shared && isWriteConflict(error) && (await this.#storedEdits()) !== this.#edits) return false;
      throw storageError(error);
    }
    this.#edits = edits;
    this.#replace(gone, written);
    return true;
  }

  /** The agents that lose a former name because the edit gives it to another agent. It leaves out those that are edited anyway. */
  #formerHoldersOf(names: string[], write: Write[], remove: Entry[]): Write[] {
    const isEdited = ({ kind, name }: Entry) =>
      [...write, ...remove].some((each) => each.kind === kind && ((each as Write).formerName ?? each.name) === name);
    return [...new Set(names.flatMap((name) => this.agentCalled(name) ?? []))].filter((agent) => !isEdited(agent));
  }

  async #catchUp(): Promise<void> {
    const { definition } = this.db;
    let edits = await this.#storedEdits();
    while (edits !== this.#edits) {
      // Rotating the key counts as an edit, so a process that missed it can neither read nor write with the old one.
      await checkKey(this.db, this.vault);
      const known = new Map(this.#all().map((entry) => [entry.id, entry]));
      const stored = await definition.findMany({ select: { id: true, revision: true } });
      const changed = stored.filter(({ id, revision }) => known.get(id)?.revision !== revision).map(({ id }) => id);
      const same = new Set(
        stored.filter(({ id, revision }) => known.get(id)?.revision === revision).map(({ id }) => id),
      );
      const rows = await definition.findMany({ where: this.#edits ? { id: { in: changed } } : {} });
      // If an edit committed between these reads, they may be inconsistent.
      const before = edits;
      edits = await this.#storedEdits();
      if (edits !== before) continue;
      this.#edits = edits;
      this.#replace(
        this.#all().filter(({ id }) => !same.has(id)),
        rows.map((row) => this.#decode(row)),
      );
    }
  }

  async #storedEdits(): Promise<string> {
    return (await this.db.setting.findUniqueOrThrow({ where: { key: EDITS } })).value;
  }

  #all(): Entry[] {
    return Object.values(this.#entries).flatMap((entries) => [...entries.values()]);
  }

  #replace(gone: Entry[], present: Entry[]): void {
    for (const { kind, name } of gone) this.#entries[kind].delete(name);
    for (const entry of present) this.#entries[entry.kind].set(entry.name, this.#adapted(entry));
    this.#derived = new Map();
  }

  #decode(row: Definition): Entry {
    return {
      ...row,
      kind: row.kind as Kind,
      spec: parseJson(holdsSecret(row.kind) ? this.vault.open(row.spec) : row.spec),
      formerNames: parseJson(row.formerNames ?? "[]"),
    };
  }

  #encode({ spec, formerNames = [], ...entry }: Entry): Definition {
    return {
      ...entry,
      spec: holdsSecret(entry.kind) ? this.vault.seal(stringifyJson(spec)) : stringifyJson(spec),
      formerNames: formerNames.length > 0 ? stringifyJson(formerNames) : null,
    };
  }
}
