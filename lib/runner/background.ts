import { foldAll } from "../core/fold";
import { isNotFound } from "../core/refusal";
import type { RunState } from "../core/run-state";
import type { Situation } from "../prompt/request";
import type { Database } from "../store/database";
import { readRun } from "../store/run-rows";
import type { Stores } from "./live-run";

export type Background = Omit<Situation, "run">;

/** Nothing if the run has been deleted. */
export const storedState = (db: Database, id: string): Promise<RunState | undefined> =>
  readRun(db, id).then(
    ({ events }) => foldAll(events),
    (error) => (isNotFound(error) ? undefined : Promise.reject(error)),
  );

/** What stays the same throughout a run: its snapshot, and the earlier runs of its conversation, back to a deleted one. */
export async function backgroundOf({ db, snapshots }: Stores, { started }: RunState): Promise<Background> {
  const earlier: RunState[] = [];
  for (let id = started.previous; id; ) {
    const state = await storedState(db, id);
    if (state) earlier.unshift(state);
    id = state?.started.previous;
  }
  return { snapshot: await snapshots.load(started.snapshot), earlier };
}
