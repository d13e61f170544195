import type { Started } from "../core/events";
import type { RunLog } from "../store/run-log";
import type { Stores } from "./live-run";

export type Beginning = Omit<Started, "type" | "agent" | "limits" | "hasFallback"> & {
  /** The agent's name now, which a snapshot from before a rename does not have. */
  agent?: string;
};

export async function newLog(
  { snapshots, journal }: Stores,
  id: string,
  beginning: Beginning,
  callerTokens: string | null,
): Promise<RunLog> {
  const { agent, limits, fallbackModel } = await snapshots.load(beginning.snapshot);
  return journal.create(
    id,
    { type: "started", agent, ...beginning, limits, hasFallback: fallbackModel && true },
    callerTokens,
  );
}
