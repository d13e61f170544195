import { ReinsError } from "../../core/errors";
import type { Started } from "../../core/run/events";
import type { Snapshot } from "../../core/run/snapshot";
import type { Catalog } from "../../store/definitions/catalog";
import type { Entry } from "../../store/definitions/entry";
import type { RunLog } from "../../store/runs/run-log";
import { type GlobalStores, inProject } from "../../store/stores";

export type StartFields = Omit<Started, "type" | "agent" | "agentId" | "projectId" | "limits" | "hasFallback">;

/** The agent's current name, which may be newer than the snapshot. The oldest snapshots have only a name and no id. */
export function agentOf(
  stores: GlobalStores,
  { agent, agentId, projectId }: Snapshot,
): Pick<Started, "agent" | "agentId"> {
  const { catalog } = inProject(stores, projectId);
  const present = agentId ? catalog.withId("agent", agentId) : catalog.agentCalled(agent);
  return { agent: present?.name ?? agent, agentId: present?.id ?? agentId };
}

export async function newLog(
  stores: GlobalStores,
  id: string,
  fields: StartFields,
  callerTokens: string | null,
): Promise<RunLog> {
  const snapshot = await stores.snapshots.load(fields.snapshot);
  const { limits, fallbackModel, projectId } = snapshot;
  return stores.journal.create(
    id,
    {
      type: "started",
      ...fields,
      ...agentOf(stores, snapshot),
      projectId,
      limits,
      hasFallback: fallbackModel && true,
    },
    callerTokens,
  );
}

/** Finds a run's agent by id, because another agent may have taken its name. */
export function agentOfRun(catalog: Catalog, agentId: string | null): Entry<"agent"> {
  const agent = catalog.withId("agent", agentId ?? undefined);
  if (!agent) throw new ReinsError("not_found", "The agent of this run has been deleted.");
  return agent;
}
