import { invalid, ReinsError } from "../core/errors";
import { sameJson } from "../core/json/json";
import { FIRST_PROJECT } from "../core/projects";
import type { Actor, Decision, NewEvent } from "../core/run/events";
import { openCalls, type PendingApproval, pendingApprovals, type RunState } from "../core/run/run-state";
import type { CurrentRun, GlobalServices } from "../engine/runner/runner";
import { logger } from "../platform/logger";
import { problemWithInput } from "../platform/schema/validate";
import { recordAction } from "../store/audit";
import type { Database } from "../store/database";
import { hasExpired, openRequestsOf } from "./inbox";
import { type Decider, refusalOf } from "./who-decides";

/** `id` is the run's. `seq` says which of the call's requests is meant, since a call can have several in a row. */
export type GivenDecision = Omit<Decision, "by"> & { id: string; callId: string; seq?: number };

const conflict = (message: string) => new ReinsError("conflict", message);

/** Approves or denies a waiting call, and writes that to the audit log. Every decision goes through this function. */
export async function decide(
  { db, runner }: GlobalServices,
  by: Decider,
  { id, callId, seq, ...decision }: GivenDecision,
  wait: boolean,
): Promise<CurrentRun> {
  const stored = await openRequestsOf(db, id);
  // The deadline is checked here too, because after a restart the task that denies expired requests can be late.
  const expired = decision.expired ? [] : stored.requests.filter(hasExpired);
  const seen = seq === undefined ? await followUpsShown(db, by, stored) : [seq];
  const approved = stored.requests.find((request) => request.callId === callId && decision.decision === "approve");
  const refusal = await refusalOf(db, by, stored.state.started, approved?.approvers);

  let details = {};
  function eventFor(state: RunState): NewEvent {
    const request = findRequest(state, callId, seq);
    if (request.approvers && decision.decision === "approve") {
      // The right to approve was checked for the request that was open a moment ago.
      if (request.seq !== approved?.seq) throw conflict("That call has a new approval request. Look at it first.");
      if (refusal) throw new ReinsError("forbidden", refusal);
    }
    const event = decisionEvent(request, { ...decision, by: by.name });
    if (expired.some((each) => each.seq === request.seq))
      throw conflict("That approval request has expired, so the call is denied.");
    if (followUpsOf(state).includes(request.seq) && !seen.includes(request.seq))
      throw conflict("That call was decided already, and now has another approval request. Read the run first.");
    details = { tool: request.command.name, edited: "body" in event || undefined };
    return event;
  }

  const run = await runner.resume(id, eventFor, false);
  await recordAction(
    db,
    { ...by, projectId: run.state.started.projectId ?? FIRST_PROJECT },
    "runs.decide",
    { id, agent: run.agent, decision: decision.decision },
    details,
  );
  return wait ? runner.waitUntilIdle(id) : run;
}

function findRequest(state: RunState, callId: string, seq?: number): PendingApproval {
  const { parent } = state.started;
  if (parent) throw conflict(`Another agent started this run. Decide on that agent's run, ${parent}.`);
  const request = pendingApprovals(state).find((pending) => pending.callId === callId);
  if (!request) throw conflict(`The call "${callId}" is not waiting for a decision. Someone may have decided already.`);
  if (seq !== undefined && seq !== request.seq)
    throw conflict("That approval request was answered already, and the call has a new one. Look at it first.");
  return request;
}

/** The event has a `body` only if the person changed the input, and only if the new input is valid. */
function decisionEvent(request: PendingApproval, { body, ...decision }: Decision): NewEvent {
  const event = { type: "decided", callId: request.callId, ...decision } as const;
  if (decision.decision === "deny" || !body || sameJson(body, request.command.body)) return event;
  if (request.reason === "outcome-unknown") throw invalid("A call that is sent again cannot be edited.");
  const problem = problemWithInput(request.inputSchema, body);
  if (problem) throw invalid(`The edited input is not valid: ${problem}.`);
  return { ...event, body };
}

// A follow-up is a second request about the same call, such as "did it go through?" after an approval. A decision
// without `seq` could be the first decision sent again, so it counts only if its sender has been shown the follow-up.

type Run = { id: string; state: RunState };

const followUpsOf = (state: RunState): number[] =>
  openCalls(state).flatMap(({ phase, answered, asked }) => (phase === "asking" && answered && asked ? asked.seq : []));

/** A failure is only logged. The run must stay readable on a full disk, and a decision with `seq` works without this. */
export async function noteShown(db: Database, to: Actor, { id, state }: Run): Promise<void> {
  for (const seq of followUpsOf(state)) {
    const row = { runId: id, seq, actorId: to.id };
    await db.shownApproval
      .upsert({ where: { runId_seq_actorId: row }, create: row, update: row })
      .catch((err) => logger.warn({ err, run: id }, "Could not record that an approval request was shown"));
  }
}

async function followUpsShown(db: Database, to: Actor, { id, state }: Run): Promise<number[]> {
  if (followUpsOf(state).length === 0) return [];
  return (await db.shownApproval.findMany({ where: { runId: id, actorId: to.id } })).map(({ seq }) => seq);
}
