import { agentFor } from "../building/publishing/versions";
import { ReinsError } from "../core/errors";
import type { Context, Meta } from "./operation";

/** Holds a request to the one agent that its principal is limited to. An `agent` that is left out is filled in. */
export async function withinReach(
  { catalog, db, principal }: Context,
  about: Meta["about"],
  input: Record<string, unknown>,
): Promise<void> {
  if (about === "no agent") return;
  if (!about) throw new ReinsError("forbidden", "This key is limited to one agent, and cannot do that.");
  const own = catalog.withId("agent", principal.agentId);
  if (!own) throw new ReinsError("forbidden", "The agent that this key is limited to has been deleted.");
  if (about === "agent") {
    input.agent ??= own.name;
    agentFor(catalog, principal, String(input.agent).normalize());
    return;
  }
  const id = String(input.id);
  if (!(await db.run.count({ where: { id, agentId: own.id } })))
    throw new ReinsError("not_found", `There is no run with the id "${id}".`);
}
