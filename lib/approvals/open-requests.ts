import type { ApprovalRequest, RunEvent } from "../core/run/events";
import { foldAll } from "../core/run/fold";
import { type PendingApproval, pendingApprovals, type RunState } from "../core/run/run-state";
import type { Database } from "../store/database";
import { readRun } from "../store/runs/run-rows";

export type OpenRequest = PendingApproval & { askedAt: Date; expiresAt?: Date };

export type RunWithRequests = { id: string; agent: string; state: RunState; requests: OpenRequest[] };

/** An inner agent's question is open in every run that it passed up through, so the shortest of their limits holds. */
async function minutesAllowed(db: Database, { started }: RunState, { inner }: ApprovalRequest): Promise<number> {
  const own = started.limits.approvalMinutes ?? Number.POSITIVE_INFINITY;
  if (!inner) return own;
  const state = foldAll((await readRun(db, inner.run)).events);
  const question = pendingApprovals(state).find(({ callId }) => callId === inner.callId);
  return question ? Math.min(own, await minutesAllowed(db, state, question)) : own;
}

/** What a run is asking, according to its stored log. */
export async function openRequestsOf(db: Database, id: string): Promise<RunWithRequests> {
  const { agent, events } = await readRun(db, id);
  const state = foldAll(events);
  const questions = await Promise.all(
    pendingApprovals(state).map(async (question) => {
      const { at } = events[question.seq] as RunEvent;
      const expiry = at + 60_000 * (await minutesAllowed(db, state, question));
      return { ...question, askedAt: new Date(at), expiresAt: Number.isFinite(expiry) ? new Date(expiry) : undefined };
    }),
  );
  return { id, agent, state, requests: questions };
}

export const hasExpired = ({ expiresAt }: OpenRequest): boolean => expiresAt !== undefined && expiresAt <= new Date();
