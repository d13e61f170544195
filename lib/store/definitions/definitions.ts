import pLimit from "p-limit";
import type { Kind } from "../../core/definitions/kinds";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { Project } from "../../core/projects";
import type { Definition } from "../../generated/prisma/client";
import type { Database, Statement } from "../database";
import { isWriteConflict, storageError, throwStorageError } from "../errors";
import { notifyOthers } from "../notifications";
import { checkKey, type Vault } from "../vault";
import type { Entry, Sharing } from "./entry";
import { Tables } from "./tables";

/** Entries and projects replace the stored ones that have the same id. */
export type Change = {
  written?: Entry[];
  removed?: Entry[];
  writtenProject?: Project;
  removedProject?: Project;
  along?: Statement[];
};

/** The setting that counts edits. An edit commits only if the count has not changed since its checks were made. */
export const EDITS = "catalog-edits";

export const holdsSecret = (kind: string) => kind === "model" || kind === "connection";

/**
 * The projects and the definitions of the whole installation. They are held in memory, so that a run never waits to look
 * one up. Code that serves a request uses the `Catalog` of its project instead.
 */
export class Definitions {
  readonly tables: Tables;
  readonly #entries = new Map<string, Entry>();
  readonly #oneAtATime = pLimit(1);
  #projects = new Map<string, Project>();
  #derived = new Map<string, unknown>();
  #adapted = (entry: Entry) => entry;
  /** The count of edits that these entries reflect. */
  #edits?: string;
  #nextRefresh?: Promise<void>;

  private constructor(
    private readonly db: Database,
    private readonly vault: Vault,
  ) {
    this.tables = new Tables(db);
  }

  static async load(db: Database, vault: Vault): Promise<Definitions> {
    const definitions = new Definitions(db, vault);
    await db.setting.upsert({ where: { key: EDITS }, create: { key: EDITS, value: "0" }, update: { key: EDITS } });
    await definitions.#catchUp();
    return definitions;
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
    this.#replace([], [...this.#entries.values()]);
  }

  /** Computes something once, and keeps it until the next edit. */
  derive<Value>(key: string, compute: () => Value): Value {
    if (!this.#derived.has(key)) this.#derived.set(key, compute());
    return this.#derived.get(key) as Value;
  }

  projects(): Project[] {
    return [...this.#projects.values()];
  }

  project(id: string): Project | undefined {
    return this.#projects.get(id);
  }

  projectNamed(name: string): Project | undefined {
    return this.projects().find((project) => project.name === name);
  }

  all<K extends Kind>(kind: K): Entry<K>[] {
    return [...this.#entries.values()].filter((entry): entry is Entry<K> => entry.kind === kind);
  }

  withId<K extends Kind>(kind: K, id: string | undefined): Entry<K> | undefined {
    const entry = this.#entries.get(id ?? "");
    return entry?.kind === kind ? (entry as Entry<K>) : undefined;
  }

  /** A copy in memory, as if the change had been committed. It is only for reading. */
  after({ written = [], removed = [] }: Change): Definitions {
    const copy = new Definitions(this.db, this.vault);
    copy.#projects = this.#projects;
    copy.#replace([], [...this.#entries.values(), ...written]);
    copy.#replace(
      removed.map(({ id }) => id),
      [],
    );
    return copy;
  }

  /** Commits a change atomically. If another process edits first, `plan` is called again. */
  change(plan: () => Change | Promise<Change>): Promise<void> {
    return this.#oneAtATime(async () => {
      do if (this.db.shared) await this.#catchUp().catch(throwStorageError);
      while (!(await this.#commit(await plan())));
    });
  }

  /** Resolves to false if another process edited first. */
  async #commit({ written = [], removed = [], writtenProject, removedProject, along = [] }: Change): Promise<boolean> {
    const { db } = this;
    const gone = [...removed, ...written].map(({ id }) => id);
    const edits = String(Number(this.#edits) + 1);
    const statements: Statement[] = [
      db.setting.update({ where: { key: EDITS, value: this.#edits }, data: { value: edits } }),
      db.definition.deleteMany({ where: { id: { in: gone } } }),
      db.definition.createMany({ data: written.map((entry) => this.#encode(entry)) }),
    ];
    if (writtenProject) {
      const { id, name } = writtenProject;
      statements.push(db.project.upsert({ where: { id }, create: { id, name }, update: { name } }));
    }
    if (removedProject) statements.push(db.project.deleteMany({ where: { id: removedProject.id } }));
    try {
      await db.$transaction([...statements, ...along, ...notifyOthers(db, [{ edited: true }])]);
    } catch (error) {
      if (db.shared && isWriteConflict(error) && (await this.#storedEdits()) !== this.#edits) return false;
      throw storageError(error);
    }
    this.#edits = edits;
    if (writtenProject) this.#projects.set(writtenProject.id, writtenProject);
    if (removedProject) this.#projects.delete(removedProject.id);
    this.#replace(gone, written);
    return true;
  }

  async #catchUp(): Promise<void> {
    const { definition, project } = this.db;
    let edits = await this.#storedEdits();
    while (edits !== this.#edits) {
      // Rotating the key counts as an edit, so a process that missed it can neither read nor write with the old one.
      await checkKey(this.db, this.vault);
      const stored = await definition.findMany({ select: { id: true, revision: true } });
      const same = new Set(
        stored.filter(({ id, revision }) => this.#entries.get(id)?.revision === revision).map(({ id }) => id),
      );
      const changed = stored.map(({ id }) => id).filter((id) => !same.has(id));
      const rows = await definition.findMany({ where: this.#edits ? { id: { in: changed } } : {} });
      const projects = await project.findMany();
      // If an edit committed between these reads, they may be inconsistent.
      const before = edits;
      edits = await this.#storedEdits();
      if (edits !== before) continue;
      this.#edits = edits;
      this.#projects = new Map(projects.map((each) => [each.id, each]));
      this.#replace(
        [...this.#entries.keys()].filter((id) => !same.has(id)),
        rows.map((row) => this.#decode(row)),
      );
    }
  }

  async #storedEdits(): Promise<string> {
    return (await this.db.setting.findUniqueOrThrow({ where: { key: EDITS } })).value;
  }

  #replace(goneIds: string[], present: Entry[]): void {
    for (const id of goneIds) this.#entries.delete(id);
    for (const entry of present) this.#entries.set(entry.id, this.#adapted(entry));
    this.#derived = new Map();
  }

  #decode({ sharing, ...row }: Definition): Entry {
    return {
      ...row,
      ...parseJson<Sharing>(sharing ?? "{}"),
      kind: row.kind as Kind,
      spec: parseJson(holdsSecret(row.kind) ? this.vault.open(row.spec) : row.spec),
      formerNames: parseJson(row.formerNames ?? "[]"),
    };
  }

  #encode({ spec, formerNames = [], sharedWith, audience, ...entry }: Entry): Definition {
    return {
      ...entry,
      spec: holdsSecret(entry.kind) ? this.vault.seal(stringifyJson(spec)) : stringifyJson(spec),
      formerNames: formerNames.length > 0 ? stringifyJson(formerNames) : null,
      sharing: sharedWith || audience ? stringifyJson({ sharedWith, audience }) : null,
    };
  }
}
