import { isNotFound } from "../../core/errors";
import { foldAll } from "../../core/run/fold";
import type { RunState } from "../../core/run/run-state";
import type { Database } from "../../store/database";
import { readRun } from "../../store/runs/run-rows";
import type { GlobalStores } from "../../store/stores";
import type { RequestSource } from "../prompt/request";

export type RunSetup = Omit<RequestSource, "run">;

/** Undefined if the run has been deleted. */
export const storedState = (db: Database, id: string): Promise<RunState | undefined> =>
  readRun(db, id).then(
    ({ events }) => foldAll(events),
    (error) => (isNotFound(error) ? undefined : Promise.reject(error)),
  );

/** Loads what stays the same during a run: its snapshot, and the conversation's earlier runs after the last deleted one. */
export async function loadRunSetup({ db, snapshots }: GlobalStores, { started }: RunState): Promise<RunSetup> {
  const earlier: RunState[] = [];
  for (let id = started.previous; id; ) {
    const state = await storedState(db, id);
    if (state) earlier.unshift(state);
    id = state?.started.previous;
  }
  return { snapshot: await snapshots.load(started.snapshot), earlier };
}
