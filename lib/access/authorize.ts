import { type ErrorCode, ReinsError } from "../core/errors";
import { allows, type Principal, type Rank } from "../core/roles";
import type { Entry } from "../store/definitions/catalog";
import type { Stores } from "../store/stores";

/** A principal, with the stores in which its resources are looked up. Every request context is a `Caller`. */
export type Caller = Pick<Stores, "db" | "catalog"> & { principal: Principal };

/** What the principal wants to read or change. */
export type Resource =
  /** An agent, by its name or a former name. */
  | { agent: string }
  /** A run, by its id. */
  | { run: string }
  /** At least one agent, whichever that is. */
  | "some agent"
  /** Anything that belongs to no single agent, such as tools, keys and metrics. */
  | "workspace"
  /** Only the role counts: the request is about the caller, or its input has not been read yet. */
  | "none";

type Denial = { code: ErrorCode; message: string };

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
  if (!allows(principal.role, role)) return forbidden(roleMessage);

  // The remaining rules are for a key, visitor or trigger that is limited to one agent.
  const { agentId } = principal;
  if (!agentId || resource === "none") return undefined;
  if (resource === "workspace") return forbidden("This key is limited to one agent, and cannot do that.");
  if (resource === "some agent")
    return catalog.withId("agent", agentId)
      ? undefined
      : forbidden("The agent that this key is limited to has been deleted.");
  if ("agent" in resource)
    return catalog.agentCalled(resource.agent)?.id === agentId
      ? undefined
      : { code: "not_found", message: noSuchAgent(resource.agent) };
  return (await db.run.count({ where: { id: resource.run, agentId } }))
    ? undefined
    : { code: "not_found", message: `There is no run with the id "${resource.run}".` };
}

/**
 * Throws unless the principal may act on the resource with at least this role. Every operation, channel and page is
 * checked here. `roleMessage` replaces the usual error message when the role is too low.
 */
export async function authorize(caller: Caller, role: Rank, resource: Resource, roleMessage?: string): Promise<void> {
  const denial = await denialOf(caller, role, resource, roleMessage);
  if (denial) throw new ReinsError(denial.code, denial.message);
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
