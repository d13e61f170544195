import { ReinsError } from "../../core/errors";
import type { Started } from "../../core/run/events";
import type { Snapshot } from "../../core/run/snapshot";
import type { Catalog, Entry } from "../../store/definitions/catalog";
import type { RunLog } from "../../store/runs/run-log";
import type { Stores } from "../../store/stores";

export type StartFields = Omit<Started, "type" | "agent" | "agentId" | "limits" | "hasFallback">;

/** The agent's current name, which may be newer than the snapshot. The oldest snapshots have only a name and no id. */
export function agentOf(catalog: Catalog, { agent, agentId }: Snapshot): Pick<Started, "agent" | "agentId"> {
  const present = agentId ? catalog.withId("agent", agentId) : catalog.agentCalled(agent);
  return { agent: present?.name ?? agent, agentId: present?.id ?? agentId };
}

export async function newLog(
  { catalog, snapshots, journal }: Stores,
  id: string,
  fields: StartFields,
  callerTokens: string | null,
): Promise<RunLog> {
  const snapshot = await snapshots.load(fields.snapshot);
  const { limits, fallbackModel } = snapshot;
  return journal.create(
    id,
    {
      type: "started",
      ...fields,
      ...agentOf(catalog, snapshot),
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
