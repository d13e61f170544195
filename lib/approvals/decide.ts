import { invalid, ReinsError } from "../core/errors";
import { sameJson } from "../core/json/json";
import type { Actor, Decision, NewEvent } from "../core/run/events";
import { openCalls, pendingApprovals, type RunState } from "../core/run/run-state";
import type { CurrentRun, RunServices } from "../engine/runner/runner";
import { logger } from "../platform/logger";
import { problemWithInput } from "../platform/schema/validate";
import { recordAction } from "../store/audit";
import type { Database } from "../store/database";
import { digestOf } from "../store/idempotency";
import { hasExpired, openRequestsOf } from "./open-requests";

/** The event for a person's decision, or a refusal that leaves the question open. */
export function decisionEvent(
  state: RunState,
  callId: string,
  { body, seq, ...decision }: Decision & { seq?: number },
): NewEvent {
  const { parent } = state.started;
  if (parent)
    throw new ReinsError("conflict", `Another agent started this run. Decide on that agent's run, ${parent}.`);
  const question = pendingApprovals(state).find((pending) => pending.callId === callId);
  if (!question)
    throw new ReinsError(
      "conflict",
      `The call "${callId}" is not waiting for a decision. Someone may have decided already.`,
    );

  if (seq !== undefined && seq !== question.seq) {
    throw new ReinsError(
      "conflict",
      "That question was answered already, and the call has raised another. Look at it first.",
    );
  }

  const event = { type: "decided", callId, ...decision } as const;
  if (decision.decision === "deny" || !body || sameJson(body, question.command.body)) return event;
  if (question.reason === "outcome-unknown") throw invalid("A call that is sent again cannot be edited.");
  const problem = problemWithInput(question.inputSchema, body);
  if (problem) throw invalid(`The edited input is not valid: ${problem}.`);
  return { ...event, body };
}

// A decision without `seq` names only a call, and one call can raise question after question. What tells an answer to a
// later one from the earlier answer sent again is that its sender has been shown the later one.

type Run = { id: string; state: RunState };

/** The `seq` of each open question that follows an answered one about the same call. */
export const followUpsOf = (state: RunState): number[] =>
  openCalls(state).flatMap(({ phase, answered, asked }) => (phase === "asking" && answered && asked ? asked.seq : []));

const keyOf = (to: Actor, run: string, seq: number) => digestOf({ shownTo: to.id, run, seq });

/** A failure is only logged: the run must stay readable on a full disk, and a decision with `seq` needs no note. */
export async function noteShown(db: Database, to: Actor, { id, state }: Run): Promise<void> {
  for (const seq of followUpsOf(state)) {
    const key = keyOf(to, id, seq);
    await db.receipt
      .upsert({ where: { key }, create: { key, fingerprint: key, runId: id }, update: { createdAt: new Date() } })
      .catch((err) => logger.warn({ err, run: id }, "It could not be noted that a question was shown"));
  }
}

export async function followUpsShown(db: Database, to: Actor, { id, state }: Run): Promise<number[]> {
  const shown: number[] = [];
  for (const seq of followUpsOf(state))
    if (await db.receipt.count({ where: { key: keyOf(to, id, seq) } })) shown.push(seq);
  return shown;
}

export type GivenDecision = Omit<Decision, "by"> & { id: string; callId: string; seq?: number };

/** In whose name a question is denied when nobody answered it in time. */
export const EXPIRY: Actor = { id: "system:expiry", name: "Expiry" };

/** Answers a run's question in someone's name, and notes that in the audit log. Every decision comes through here. */
export async function decide(
  { db, runner }: RunServices,
  by: Actor,
  { id, callId, ...decision }: GivenDecision,
  wait: boolean,
): Promise<CurrentRun> {
  const stored = await openRequestsOf(db, id);
  // The deadline holds by the clock, and not only once the chore has come by, which after a restart can be much later.
  const expired = decision.expired ? [] : stored.requests.filter(hasExpired);
  const shown = decision.seq === undefined ? await followUpsShown(db, by, stored) : [decision.seq];
  let subject = {};
  const run = await runner.answer(
    id,
    (state) => {
      const event = decisionEvent(state, callId, { ...decision, by: by.name });
      const question = pendingApprovals(state).find((pending) => pending.callId === callId);
      if (expired.some(({ seq }) => seq === question?.seq))
        throw new ReinsError("conflict", "That question has expired, so the call is denied.");
      if (followUpsOf(state).some((seq) => seq === question?.seq && !shown.includes(seq)))
        throw new ReinsError(
          "conflict",
          "That call was decided already, and has raised another question since. Read the run first.",
        );
      subject = { tool: question?.command.name, edited: "body" in event || undefined };
      return event;
    },
    false,
  );
  await recordAction(db, by, "runs.decide", { id, agent: run.agent, decision: decision.decision }, subject);
  return wait ? runner.waitUntilIdle(id) : run;
}
