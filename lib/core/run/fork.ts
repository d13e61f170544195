import { invalid } from "../errors";
import type { Result, RunEvent } from "./events";
import { foldAll } from "./fold";
import { openCalls } from "./run-state";

export type EditedResult = Result & { callId: string };

/** The events of a run's first `keep` steps, with which a fork's log begins. `edited` replaces one result. */
export function keptEvents(events: RunEvent[], keep: number, edited?: EditedResult): RunEvent[] {
  const replies = events.flatMap((event, seq) => (event.type === "model-replied" ? seq : []));
  if (keep > replies.length) throw invalid(`The run has only ${replies.length} steps to keep.`);
  const lastReply = replies[keep - 1] ?? 0;
  const prefix = events.slice(0, replies[keep]).filter((event, seq) => seq <= lastReply || "callId" in event);
  const state = foldAll(prefix);

  const open = openCalls(state).filter(({ id }) => id !== edited?.callId);
  const sent = open.find(
    ({ effect, phase, asked }) => effect !== "read" && (phase === "started" || asked?.reason === "outcome-unknown"),
  );
  if (sent) throw invalid(`${sent.command.name} was sent and has no result yet. Give it one, or keep fewer steps.`);
  // An approval applies only to the original run's call, so the fork must ask again.
  const kept = prefix.slice(1).filter((event) => !("callId" in event && open.some(({ id }) => id === event.callId)));
  if (!edited) return kept;

  const { callId, ...result } = edited;
  if (!state.steps.some(({ calls }) => calls.some(({ id }) => id === callId))) {
    throw invalid(`None of the ${keep} kept steps has a call with the id "${callId}".`);
  }
  const finished = kept.findIndex((event) => event.type === "call-finished" && event.callId === callId);
  const supplied: RunEvent = {
    type: "call-finished",
    callId,
    result,
    supplied: "fork",
    at: (kept.at(finished) as RunEvent).at,
  };
  return finished < 0 ? [...kept, supplied] : kept.with(finished, supplied);
}
