import { type ErrorCode, ReinsError } from "../core/errors";
import { FIRST_PROJECT, isInGroup } from "../core/projects";
import { allows, type Principal, type Rank } from "../core/roles";
import type { Entry } from "../store/definitions/entry";
import type { Stores } from "../store/stores";

/** A principal, with the stores of its project. Every request context is a `Caller`. */
export type Caller = Pick<Stores, "db" | "catalog"> & {
  principal: Principal;
  /** Told of each right that was granted, so that an open request can be closed when the right ends. */
  onAuthorized?(role: Rank, resource: Resource): void;
};

/** What the principal wants to read or change. */
export type Resource =
  /** An agent, by its name or a former name. */
  | { agent: string }
  /** A run, by its id. */
  | { run: string }
  /** At least one agent, whichever that is. */
  | "some agent"
  /** Anything of the project that belongs to no single agent, such as tools and keys. */
  | "project"
  /** What belongs to no project, such as people, single sign-on and the list of projects. */
  | "installation"
  /** Only the role counts: the request is about the caller, or its input has not been read yet. */
  | "none";

type Denial = { code: ErrorCode; message: string };

export const OTHER_PROJECT = "This key works only in the project that it was made in.";

const forbidden = (message: string): Denial => ({ code: "forbidden", message });

/** The same text for a missing agent and a forbidden one, so that nobody learns which agents exist. */
const noSuchAgent = (name: string) => `There is no agent named "${name}".`;

/** The access rules. Returns why the principal may not proceed, or undefined if it may. */
async function denialOf(
  { db, catalog, principal }: Caller,
  role: Rank,
  resource: Resource,
  roleMessage = `This needs the ${role} role.`,
): Promise<Denial | undefined> {
  if (principal.projectId !== catalog.projectId) return forbidden(OTHER_PROJECT);
  if (!allows(principal.role, role)) return forbidden(roleMessage);
  if (resource === "none") return undefined;

  const { projectId, agentId, limitedToProject } = principal;
  if (resource === "some agent")
    return !agentId || catalog.withId("agent", agentId)
      ? undefined
      : forbidden("The agent that this key is limited to has been deleted.");
  if (resource === "project" || resource === "installation") {
    if (agentId) return forbidden("This key is limited to one agent, and cannot do that.");
    // Keys of the first project managed people before there were projects, so they still can.
    const isTooNarrow = resource === "installation" && limitedToProject && projectId !== FIRST_PROJECT;
    return isTooNarrow
      ? forbidden("This needs an admin of the installation. This key works only in its project.")
      : undefined;
  }
  if ("agent" in resource)
    return mayUse(principal, catalog.agentCalled(resource.agent))
      ? undefined
      : { code: "not_found", message: noSuchAgent(resource.agent) };
  return (await db.run.count({ where: { id: resource.run, projectId, agentId } }))
    ? undefined
    : { code: "not_found", message: `There is no run with the id "${resource.run}".` };
}

/** Operators may also name an agent that has been deleted, because its runs stay. */
function mayUse({ role, agentId, userId, groups }: Principal, agent: Entry<"agent"> | undefined): boolean {
  if (agentId) return agent?.id === agentId;
  if (!userId || allows(role, "operator")) return true;
  if (!agent) return false;
  const { audience = { kind: "project" } } = agent;
  if (audience.kind === "groups") return audience.groups.some((group) => isInGroup(groups, group));
  return audience.kind === "everyone" || allows(role, "chat");
}

/**
 * Throws unless the principal may act on the resource with at least this role. Every operation, channel and page is
 * checked here. `roleMessage` replaces the usual error message when the role is too low.
 */
export async function authorize(caller: Caller, role: Rank, resource: Resource, roleMessage?: string): Promise<void> {
  const denial = await denialOf(caller, role, resource, roleMessage);
  if (denial) throw new ReinsError(denial.code, denial.message);
  caller.onAuthorized?.(role, resource);
}

/** The decision of `authorize` as a boolean, for code that filters a list or chooses a default. */
export const isAuthorized = async (caller: Caller, role: Rank, resource: Resource): Promise<boolean> =>
  (await denialOf(caller, role, resource)) === undefined;

/** Finds an agent by its name or a former name, if the principal may act on it with this role. */
export async function authorizedAgent(caller: Caller, role: Rank, name: string): Promise<Entry<"agent">> {
  await authorize(caller, role, { agent: name });
  const agent = caller.catalog.agentCalled(name);
  if (!agent) throw new ReinsError("not_found", noSuchAgent(name));
  return agent;
}
