/** The id of the first project. It holds all data from before there were projects, and cannot be deleted. */
export const FIRST_PROJECT = "first";

/** Chooses a request's project by its percent-encoded name. A link can use the query parameter `project` instead. */
export const PROJECT_HEADER = "reins-project";

export type Project = { id: string; name: string };

/** Who may chat with a published agent. The operators and builders of its project always may, and so do its keys. */
export type Audience = { kind: "project" } | { kind: "groups"; groups: string[] } | { kind: "everyone" };

/** Group names are compared without letter case, because identity providers and people write them differently. */
export const groupKey = (name: string): string => name.normalize().toLowerCase();

export const isInGroup = (groups: readonly string[] = [], name: string): boolean =>
  groups.some((group) => groupKey(group) === groupKey(name));

/** A page's path with its project. The first project is the default, so its links do not name it. */
export const pathInProject = (path: string, project: Project | undefined): string =>
  !project || project.id === FIRST_PROJECT
    ? path
    : `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ project: project.name })}`;
