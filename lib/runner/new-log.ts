import type { Started } from "../core/events";
import type { Snapshot } from "../core/snapshot";
import type { Catalog } from "../store/catalog";
import type { RunLog } from "../store/run-log";
import type { Stores } from "./live-run";

export type Beginning = Omit<Started, "type" | "agent" | "limits" | "hasFallback">;

/** A published version outlasts a rename, and its runs go under the new name. */
export const presentName = (catalog: Catalog, { agent, agentId }: Snapshot): string =>
  catalog.withId("agent", agentId)?.name ?? agent;

export async function newLog(
  { catalog, snapshots, journal }: Stores,
  id: string,
  beginning: Beginning,
  callerTokens: string | null,
): Promise<RunLog> {
  const snapshot = await snapshots.load(beginning.snapshot);
  const { limits, fallbackModel } = snapshot;
  return journal.create(
    id,
    {
      type: "started",
      ...beginning,
      agent: presentName(catalog, snapshot),
      limits,
      hasFallback: fallbackModel && true,
    },
    callerTokens,
  );
}
