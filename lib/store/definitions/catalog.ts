import { randomUUID } from "node:crypto";
import type { Kind } from "../../core/definitions/kinds";
import { ReinsError } from "../../core/errors";
import type { Reference } from "../../core/run/snapshot";
import type { Change, Definitions } from "./definitions";
import type { Edit, Entry, Write } from "./entry";
import type { Tables } from "./tables";

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** One project's definitions, and the models and connections that are shared with it. Nothing else can be found here. */
export class Catalog {
  constructor(
    private readonly definitions: Definitions,
    readonly projectId: string,
  ) {}

  get tables(): Tables {
    return this.definitions.tables;
  }

  /** Another project's catalog. */
  inProject(projectId: string): Catalog {
    return new Catalog(this.definitions, projectId);
  }

  /** Computes something from this project's definitions once, and keeps it until the next edit. */
  derive<Value>(key: string, compute: () => Value): Value {
    return this.definitions.derive(`${this.projectId}/${key}`, compute);
  }

  list<K extends Kind>(kind: K): readonly Entry<K>[] {
    return this.derive(`list/${kind}`, () => [...this.#named(kind).values()].sort((a, b) => byName(a.name, b.name)));
  }

  find<K extends Kind>(kind: K, name: string): Entry<K> | undefined {
    return this.#named(kind).get(name);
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
    const entry = this.definitions.withId(kind, id);
    return entry && this.#includes(entry) ? entry : undefined;
  }

  /** Throws for a model or connection that another project shares with this one. It can be used, but not changed. */
  checkOwn({ projectId, kind, name }: Entry): void {
    if (projectId !== this.projectId)
      throw new ReinsError("forbidden", `The ${kind} "${name}" is shared by another project. Change it there.`);
  }

  /** Changes definitions atomically. If another process edits first, `plan` is called again, so that its checks stay true. */
  edit(plan: () => Edit | Promise<Edit>): Promise<void> {
    return this.definitions.change(async () => this.#changeFor(await plan()));
  }

  /** The catalog as it would be after an edit. It is only for reading. */
  after(edit: Edit): Catalog {
    return new Catalog(this.definitions.after(this.#changeFor(edit)), this.projectId);
  }

  #includes({ projectId, sharedWith }: Entry): boolean {
    return projectId === this.projectId || Boolean(sharedWith?.includes(this.projectId));
  }

  #named<K extends Kind>(kind: K): Map<string, Entry<K>> {
    const included = () => this.definitions.all(kind).filter((entry) => this.#includes(entry));
    return this.derive(`names/${kind}`, () => new Map(included().map((entry) => [entry.name, entry])));
  }

  #changeFor({ write: planned = [], remove = [], along = [] }: Edit): Change {
    if (!this.definitions.project(this.projectId)) throw new ReinsError("not_found", "The project has been deleted.");
    for (const entry of remove) this.checkOwn(entry);
    const agentNames = planned.flatMap(({ kind, name, inProject }) => (kind === "agent" && !inProject ? name : []));
    const writes = [...planned, ...this.#formerHoldersOf(agentNames, planned, remove)];
    const written = writes.map((write) =>
      write.inProject ? this.inProject(write.inProject).#entryFor(write, []) : this.#entryFor(write, agentNames),
    );
    return { written, removed: remove, along };
  }

  #entryFor({ kind, name, formerName, spec, newId, sharing }: Write, takenAgentNames: string[]): Entry {
    const stored = this.find(kind, formerName ?? name);
    if (stored) this.checkOwn(stored);
    const { id = newId ?? randomUUID(), revision = 0, formerNames = [] } = stored ?? {};
    const { sharedWith, audience } = sharing ?? stored ?? {};
    for (const projectId of sharedWith ?? []) {
      const other = this.inProject(projectId).find(kind, name);
      if (other && other.id !== id)
        throw new ReinsError("conflict", `A project that it is shared with has another ${kind} named "${name}".`);
    }
    return {
      id,
      projectId: this.projectId,
      kind,
      name,
      spec,
      revision: revision + 1,
      updatedAt: new Date(),
      formerNames: formerNames
        .concat((kind === "agent" && formerName) || [])
        .filter((each) => !takenAgentNames.includes(each)),
      sharedWith,
      audience,
    };
  }

  /** The agents that lose a former name because the edit gives it to another agent. It leaves out those that are edited anyway. */
  #formerHoldersOf(names: string[], write: Write[], remove: Entry[]): Write[] {
    const isEdited = ({ kind, name }: Entry) =>
      [...write, ...remove].some((each) => each.kind === kind && ((each as Write).formerName ?? each.name) === name);
    return [...new Set(names.flatMap((name) => this.agentCalled(name) ?? []))].filter((agent) => !isEdited(agent));
  }
}
