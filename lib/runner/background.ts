import { foldAll } from "../core/fold";
import type { RunState } from "../core/run-state";
import type { Situation } from "../prompt/request";
import { readRun } from "../store/run-rows";
import type { Stores } from "./live-run";

export type Background = Omit<Situation, "run">;

/** What stays the same throughout a run: its snapshot, and the earlier runs of its conversation, oldest first. */
export async function backgroundOf({ db, snapshots }: Stores, { started }: RunState): Promise<Background> {
  const earlier: RunState[] = [];
  for (let id = started.previous; id; id = earlier[0]?.started.previous) {
    earlier.unshift(foldAll((await readRun(db, id)).events));
  }
  return { snapshot: await snapshots.load(started.snapshot), earlier };
}
