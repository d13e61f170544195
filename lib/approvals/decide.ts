import type { Actor, Decision } from "../core/events";
import { Refusal } from "../core/refusal";
import { pendingOf } from "../core/run-state";
import { decisionEvent } from "../runner/decide";
import type { RunAt, RunServices } from "../runner/runner";
import { recordAction } from "../store/audit";
import { followUpsOf, followUpsShown } from "./follow-ups";
import { hasExpired, questionsOf } from "./questions";

export type Verdict = Omit<Decision, "by"> & { id: string; callId: string; seq?: number };

/** In whose name a question is denied when nobody answered it in time. */
export const EXPIRY: Actor = { id: "system:expiry", name: "Expiry" };

/** Answers a run's question in someone's name, and notes that in the audit log. Every decision comes through here. */
export async function decide(
  { db, runner }: RunServices,
  by: Actor,
  { id, callId, ...decision }: Verdict,
  wait: boolean,
): Promise<RunAt> {
  const stored = await questionsOf(db, id);
  // The deadline holds by the clock, and not only once the chore has come by, which after a restart can be much later.
  const expired = decision.expired ? [] : stored.questions.filter(hasExpired);
  const shown = decision.seq === undefined ? await followUpsShown(db, by, stored) : [decision.seq];
  let subject = {};
  const run = await runner.answer(
    id,
    (state) => {
      const event = decisionEvent(state, callId, { ...decision, by: by.name });
      const question = pendingOf(state).find((pending) => pending.callId === callId);
      if (expired.some(({ seq }) => seq === question?.seq))
        throw new Refusal("conflict", "That question has expired, so the call is denied.");
      if (followUpsOf(state).some((seq) => seq === question?.seq && !shown.includes(seq)))
        throw new Refusal(
          "conflict",
          "That call was decided already, and has raised another question since. Read the run first.",
        );
      subject = { tool: question?.command.name, edited: "body" in event || undefined };
      return event;
    },
    false,
  );
  await recordAction(db, by, "runs.decide", { id, agent: run.agent, decision: decision.decision }, subject);
  return wait ? runner.rest(id) : run;
}
