import type { RunState } from "../core/run/run-state";
import { toolNamed } from "../engine/prompt/tools/offered-tools";
import type { GlobalServices } from "../engine/runner/runner";

/** Whether the person in a chat may decide on a call. Its tool says so, but only staff can check an unknown outcome. */
export async function isForVisitor(services: GlobalServices, state: RunState, callId: string): Promise<boolean> {
  const call = state.steps.at(-1)?.calls.find(({ id }) => id === callId);
  if (call?.asked?.reason !== "confirm") return false;
  const { inner } = call.asked;
  if (inner) return isForVisitor(services, (await services.runner.read(inner.run)).state, inner.callId);
  const snapshot = await services.snapshots.load(state.started.snapshot);
  return toolNamed(snapshot, call.command.name)?.confirmedBy === "visitor";
}
