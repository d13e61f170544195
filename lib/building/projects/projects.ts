import { ReinsError } from "../../core/errors";
import { FIRST_PROJECT, type Project } from "../../core/projects";
import { OPEN_STATUSES } from "../../core/run/run-state";
import { count, listed } from "../../core/text/words";
import { newId } from "../../store/database";
import type { Definitions } from "../../store/definitions/definitions";
import type { Entry } from "../../store/definitions/entry";
import { holdersOf } from "../../store/definitions/references";
import { type GlobalStores, inProject, type Stores } from "../../store/stores";
import { versionsUsing } from "../publishing/dependencies";

const KINDS = ["agent", "tool", "connection", "model"] as const;

export function getProject(definitions: Definitions, name: string): Project {
  const project = definitions.projectNamed(name);
  if (!project) throw new ReinsError("not_found", `There is no project named "${name}".`);
  return project;
}

/** Does nothing if the project exists. */
export const createProject = (definitions: Definitions, name: string): Promise<void> =>
  definitions.change(() => (definitions.projectNamed(name) ? {} : { writtenProject: { id: newId(), name } }));

export const renameProject = (definitions: Definitions, name: string, to: string): Promise<void> =>
  definitions.change(() => {
    const { id } = getProject(definitions, name);
    if (to !== name && definitions.projectNamed(to))
      throw new ReinsError("conflict", `There is already a project named "${to}".`);
    return { writtenProject: { id, name: to } };
  });

/** Refuses to delete a project that still has definitions of its own or unfinished runs. Returns what would go with it. */
export async function checkProjectDeletion({ db, definitions }: GlobalStores, { id: projectId, name }: Project) {
  if (projectId === FIRST_PROJECT) throw new ReinsError("conflict", "The first project cannot be deleted.");
  const own = KINDS.flatMap((kind) => {
    const { length } = definitions.all(kind).filter((entry) => entry.projectId === projectId);
    return length > 0 ? count(length, kind) : [];
  });
  if (own.length > 0) throw new ReinsError("in_use", `${name} still has ${own.join(", ")}. Delete those first.`);
  const where = { projectId };
  if (await db.run.count({ where: { ...where, status: { in: OPEN_STATUSES } } }))
    throw new ReinsError("in_use", `${name} has runs that have not ended. Stop them first.`);
  const [runs, keys] = [await db.run.count({ where: { ...where, parent: null } }), await db.apiKey.count({ where })];
  return [
    runs > 0 && `Its ${count(runs, "run")} will be deleted.`,
    keys > 0 && `Its ${count(keys, "API key")} will be revoked.`,
  ].filter((sentence) => typeof sentence === "string");
}

/** The caller deletes the project's runs first, since that takes many transactions. */
export function deleteProject(stores: GlobalStores, project: Project): Promise<void> {
  const { db, definitions } = stores;
  const where = { projectId: project.id };
  return definitions.change(async () => {
    await checkProjectDeletion(stores, project);
    const shared = KINDS.flatMap((kind): Entry[] => definitions.all(kind)).filter(({ sharedWith }) =>
      sharedWith?.includes(project.id),
    );
    return {
      removedProject: project,
      written: shared.map((entry) => ({
        ...entry,
        revision: entry.revision + 1,
        sharedWith: entry.sharedWith?.filter((id) => id !== project.id),
      })),
      along: [
        db.apiKey.deleteMany({ where }),
        db.invitation.deleteMany({ where }),
        db.setting.deleteMany({ where: { key: { endsWith: `/${project.id}` } } }),
        // The audit log keeps everything. Without a project, the entries belong to the installation.
        db.auditEntry.updateMany({ where, data: { projectId: null } }),
      ],
    };
  });
}

/** What would stop working in the projects that lose a shared model or connection, in sentences. */
export async function effectsOfSharing(stores: Stores, entry: Entry, projects: Project[]): Promise<string[]> {
  const effects: string[] = [];
  for (const id of entry.sharedWith?.filter((id) => !projects.some((project) => project.id === id)) ?? []) {
    const losing = inProject(stores, id);
    const users = [
      ...holdersOf(losing.catalog, entry).map(({ holder }) => `the ${holder.kind} ${holder.name}`),
      ...(await versionsUsing(losing, entry)).map(({ agent, version }) => `version ${version} of ${agent.name}`),
    ];
    if (users.length > 0) effects.push(`In ${stores.definitions.project(id)?.name}, this stops ${listed(users, 10)}.`);
  }
  return effects;
}

/** Taking a share away is never refused, because it may be urgent. It applies to the next call of every run. */
export const share = (
  { catalog, definitions }: Stores,
  kind: "model" | "connection",
  name: string,
  projects: string[],
) =>
  catalog.edit(() => {
    const ids = projects.map((project) => getProject(definitions, project).id);
    const sharedWith = [...new Set(ids)].filter((id) => id !== catalog.projectId);
    return { write: [{ ...catalog.get(kind, name), sharing: { sharedWith } }] };
  });
