import type { Actor, Decision } from "../core/events";
import { pendingOf } from "../core/run-state";
import { decisionEvent } from "../runner/decide";
import type { RunAt, Runner } from "../runner/runner";
import { recordAction } from "../store/audit";
import type { Database } from "../store/database";

export type Verdict = Omit<Decision, "by"> & { id: string; callId: string; seq?: number };

/** Answers a run's question in someone's name, and notes that in the audit log. Every decision comes through here. */
export async function decide(
  { db, runner }: { db: Database; runner: Runner },
  by: Actor,
  { id, callId, ...decision }: Verdict,
  wait: boolean,
): Promise<RunAt> {
  let subject = {};
  const run = await runner.answer(
    id,
    (state) => {
      const event = decisionEvent(state, callId, { ...decision, by: by.name });
      const tool = pendingOf(state).find((pending) => pending.callId === callId)?.command.name;
      subject = { tool, edited: "body" in event || undefined };
      return event;
    },
    false,
  );
  await recordAction(db, by, "runs.decide", { id, agent: run.agent, decision: decision.decision }, subject);
  return wait ? runner.rest(id) : run;
}
