import { setImmediate as nextTurn } from "node:timers/promises";
import { RULE_LIMITS } from "../core/definitions/approval-rule";
import type { Tool } from "../core/definitions/tool";
import type { Started } from "../core/run/events";
import { type Call, ownSteps } from "../core/run/run-state";
import { countsInTotals, periodMs, type Share, sharesOf, verdictOf } from "../core/run/verdict";
import { storedState } from "../engine/runner/run-setup";
import { evaluateAll, factsOf } from "../engine/runner/steps/judge-call";
import type { Stores } from "../store/stores";

type PastCall = { run: string; at: number; started: Started; call: Call };

/** A tool's latest valid calls, oldest first. Tests, forks and rehearsals are left out. */
async function pastCallsOf({ db, catalog: { projectId } }: Stores, toolId: string): Promise<PastCall[]> {
  const most = RULE_LIMITS.previewedCalls;
  const uses = await db.toolUse.findMany({
    where: { toolId, run: { projectId, kind: "run" } },
    select: { runId: true },
    orderBy: { createdAt: "desc" },
    take: most,
  });
  const found: PastCall[] = [];
  for (const { runId: run } of uses.reverse()) {
    // SQLite blocks the event loop while it works, so this lets runs continue in between.
    await nextTurn();
    const state = await storedState(db, run);
    if (!state) continue;
    for (const { at, calls } of ownSteps(state))
      for (const call of calls)
        if (call.toolId === toolId && !call.rejection) found.push({ run, at, started: state.started, call });
  }
  return found.sort((a, b) => a.at - b.at).slice(-most);
}

/** What a draft's rule would have said of the saved tool's latest calls, newest first. Only those calls make up totals. */
export async function previewRule(stores: Stores, toolId: string, draft: Tool, signal: AbortSignal) {
  const past = (await pastCallsOf(stores, toolId)).map((each) => ({
    ...each,
    facts: factsOf(draft, each.started, each.call),
  }));
  const evaluated = await evaluateAll(
    draft,
    past.map(({ facts }) => facts),
    signal,
  );
  const added: { at: number; amounts: Map<string, number> }[] = [];
  const sumBefore = (now: number, { key, total }: Share) =>
    added.reduce((sum, { at, amounts }) => sum + (at > now - periodMs(total) ? (amounts.get(key) ?? 0) : 0), 0);

  const judged = past.map(({ run, at, call, facts }, i) => {
    const counted = sharesOf(draft, facts);
    const earlier = counted.shares.map((share) => sumBefore(at, share));
    if (countsInTotals(call)) added.push({ at, amounts: new Map(counted.shares.map((s) => [s.key, s.amount])) });
    return { run, callId: call.id, at, input: facts.input, ...verdictOf(draft, evaluated[i], counted, earlier) };
  });
  return judged.reverse();
}
