import { invalid } from "../../core/errors";
import type { JsonObject } from "../../core/json/json";
import type { Fault, RequestedCall, RunEvent } from "../../core/run/events";
import { foldAll } from "../../core/run/fold";
import { type EditedResult, keptEvents } from "../../core/run/fork";
import type { Snapshot } from "../../core/run/snapshot";
import { effectOf } from "../../core/tools/tool-rules";
import { readRun } from "../../store/runs/run-rows";
import { withInnerSnapshots } from "../../store/runs/snapshots";
import type { Stores } from "../../store/stores";
import { checkCall } from "../replies/check-call";
import { freeze } from "../runner/freeze";
import { agentOfRun } from "../runner/new-log";
import type { NewRun } from "../runner/runner";
import { findTools } from "../runner/steps/make-call";

export type ForkRequest = Pick<NewRun, "tokens"> & {
  keep: number;
  result?: EditedResult;
  input?: string;
  model?: string;
  draft?: boolean;
};

/** Stores a snapshot that differs from another only in its model. */
export async function withModel({ catalog, snapshots }: Stores, hash: string, model: string): Promise<string> {
  const { id, name } = catalog.get("model", model);
  return snapshots.save({ ...(await snapshots.load(hash)), model: { id, name }, fallbackModel: undefined });
}

/** A tool that was a read in the original run may be marked as a change now. Then it must ask first in the fork. */
async function withPresentEffects({ catalog, snapshots }: Stores, hash: string): Promise<string> {
  const effects = new Map(catalog.list("tool").map(({ id, spec }) => [id, effectOf(spec)]));
  const snapshot = await snapshots.load(hash);
  const tools = snapshot.tools.map((tool) => {
    const effect = effects.get(tool.id ?? "") ?? "read";
    return effectOf(tool) === "read" && effect !== "read" ? { ...tool, effect } : tool;
  });
  return snapshots.save({ ...snapshot, tools });
}

/** The present name of each tool of a snapshot, and of the agents that it calls. */
async function renamedTools(stores: Stores, hash: string): Promise<Map<string, string>> {
  const tools = (await withInnerSnapshots(stores.snapshots, hash)).flatMap((snapshot) => snapshot.tools);
  return new Map(tools.map(({ id, name }) => [name, stores.catalog.withId("tool", id)?.name ?? name]));
}

/** The old name stays rehearsed too, since another tool may have taken it. */
const underBothNames = (faults: Record<string, Fault>, renamed: Map<string, string>) => ({
  ...faults,
  ...Object.fromEntries(Object.entries(faults).map(([name, fault]) => [renamed.get(name) ?? name, fault])),
});

/** A call that has not run yet is validated again, because its tool may have been deleted or may change something now. */
function revalidated(snapshot: Snapshot, renamed: Map<string, string>, events: RunEvent[]): RunEvent[] {
  const finished = new Set(events.flatMap((event) => (event.type === "call-finished" ? event.callId : [])));
  function again(call: RequestedCall): RequestedCall {
    if (finished.has(call.id)) return call;
    const { name, body } = call.command;
    return { written: call.written, ...checkCall(snapshot, { name: renamed.get(name) ?? name, body }), id: call.id };
  }
  return events.map((event) => (event.type === "model-replied" ? { ...event, calls: event.calls.map(again) } : event));
}

/** Repeats each tool search. Its old result would show the model the old descriptions, and not the edited ones. */
function withFreshSearches(snapshot: Snapshot, events: RunEvent[]): Promise<RunEvent[]> {
  const calls = events.flatMap((event) => (event.type === "model-replied" ? event.calls : []));
  return Promise.all(
    events.map(async (event) => {
      if (event.type !== "call-finished" || !event.found) return event;
      const body = calls.find(({ id }) => id === event.callId)?.command.body as JsonObject;
      return { ...event, ...(await findTools(snapshot, String(body.query))) };
    }),
  );
}

/** A new run that starts with a copy of the first steps of another run. */
export async function forkOf(
  stores: Stores,
  id: string,
  { keep, result, input, model, draft, tokens }: ForkRequest,
): Promise<NewRun> {
  const { events, agentId } = await readRun(stores.db, id);
  const { started } = foldAll(events.slice(0, 1));
  const kept = keptEvents(events, keep, result);
  if (
    (result || input || model || draft) &&
    kept.some((event) => event.type === "model-replied" && event.answer !== undefined)
  ) {
    throw invalid(`Step ${keep} is the answer, so nothing would be done again. Keep fewer steps.`);
  }
  const base = draft
    ? await freeze(stores, agentOfRun(stores.catalog, agentId).name)
    : await withPresentEffects(stores, started.snapshot);
  const snapshot = model ? await withModel(stores, base, model) : base;
  const frozen = await stores.snapshots.load(snapshot);
  const renamed = draft ? await renamedTools(stores, started.snapshot) : new Map();
  return {
    snapshot,
    history: started.history,
    input: input ?? started.input,
    timeZone: started.timeZone,
    toldAt: started.toldAt ?? started.at,
    previous: started.previous,
    user: started.user,
    context: started.context,
    tokens,
    // The fork keeps the rehearsal's faults. Otherwise it would look as if the edit had fixed the problem.
    faults: started.faults && underBothNames(started.faults, renamed),
    fork: { run: id, keep },
    asksBeforeChanges: "fork",
    kept: revalidated(frozen, renamed, draft ? await withFreshSearches(frozen, kept) : kept),
  };
}
