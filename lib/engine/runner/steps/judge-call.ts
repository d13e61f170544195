import { RULE_LIMITS } from "../../../core/definitions/approval-rule";
import type { Tool } from "../../../core/definitions/tool";
import { invalid, messageOf } from "../../../core/errors";
import type { Started } from "../../../core/run/events";
import { bodyOf, type Call } from "../../../core/run/run-state";
import type { Snapshot } from "../../../core/run/snapshot";
import { type Evaluated, type Facts, sharesOf, verdictOf } from "../../../core/run/verdict";
import { withoutBound } from "../../../core/tools/tool-rules";
import { inThread } from "../../../platform/threads/pool";
import { throwStorageError } from "../../../store/errors";
import type { RunLog } from "../../../store/runs/run-log";
import type { Stores } from "../../../store/stores";
import { addToTotals, readTotals } from "../../../store/totals";
import { toolNamed } from "../../prompt/tools/offered-tools";
import { boundInputsFor } from "./bound-values";

/** JSONata stops a loop itself, but not a slow regular expression. This also leaves time for a thread to start. */
const THREAD_MS = 5 * RULE_LIMITS.expressionMs;

export const factsOf = (tool: Tool, started: Started, call: Call): Facts => ({
  input: { ...withoutBound(bodyOf(call), tool), ...boundInputsFor("rule", tool, started) },
  user: started.user,
});

/** One result for each call, or none if the tool has no expression. It never throws. */
export async function evaluateAll({ confirmWhen }: Tool, calls: Facts[], signal?: AbortSignal): Promise<Evaluated[]> {
  if (!confirmWhen) return [];
  return inThread("evaluateRule", { expression: confirmWhen, calls }, { timeoutMs: THREAD_MS, signal }).catch((error) =>
    calls.map(() => ({ problem: messageOf(error).replace(/\.$/, "") })),
  );
}

/** Applies a tool's rule to a call, counts the call in the tool's totals, and appends the verdict. */
export async function judgeCall({ db, catalog }: Stores, log: RunLog, snapshot: Snapshot, call: Call): Promise<void> {
  const { started } = log.state;
  const tool = toolNamed(snapshot, call.command.name);
  if (!tool) throw invalid(`There is no tool named ${call.command.name}.`);
  const facts = factsOf(tool, started, call);
  const [evaluated] = await evaluateAll(tool, [facts]);
  const counted = sharesOf(tool, facts);

  let earlier: number[] = [];
  if (tool.confirmTotals?.length) {
    // If a crash lost the call after it was counted, nothing would take it out of the totals again.
    await log.committed();
    const { projectId } = catalog;
    const judged = { projectId, toolId: tool.id ?? tool.name, runId: log.id, callId: call.id, user: started.user };
    const isSimulated = Object.hasOwn(started.faults ?? {}, tool.name);
    earlier = await (isSimulated
      ? readTotals(db, judged.toolId, counted.shares).catch(throwStorageError)
      : addToTotals(db, judged, counted.shares));
  }
  log.append({ type: "call-judged", callId: call.id, verdict: verdictOf(tool, evaluated, counted, earlier) });
}
