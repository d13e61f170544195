import type { ApprovalRequest, RunEvent } from "../core/run/events";
import { foldAll } from "../core/run/fold";
import { type PendingApproval, pendingApprovals, type RunState } from "../core/run/run-state";
import type { Database } from "../store/database";
import { readRun } from "../store/runs/run-rows";

/** Every open page polls the count, so counting stops here. */
export const MAX_COUNT = 1000;

export type OpenRequest = PendingApproval & { askedAt: Date; expiresAt?: Date };
export type RunWithRequests = { id: string; agent: string; state: RunState; requests: OpenRequest[] };
type Filter = { projectId: string; agentId?: string; cursor?: string };

/** An inner agent's request is also open in each run above it, so the shortest of their time limits applies. */
async function minutesAllowed(db: Database, { started }: RunState, { inner }: ApprovalRequest): Promise<number> {
  const own = started.limits.approvalMinutes ?? Number.POSITIVE_INFINITY;
  if (!inner) return own;
  const state = foldAll((await readRun(db, inner.run)).events);
  const request = pendingApprovals(state).find(({ callId }) => callId === inner.callId);
  return request ? Math.min(own, await minutesAllowed(db, state, request)) : own;
}

/** A run's open approval requests, read from its stored log. */
export async function openRequestsOf(db: Database, id: string): Promise<RunWithRequests> {
  const { agent, events } = await readRun(db, id);
  const state = foldAll(events);
  const requests = await Promise.all(
    pendingApprovals(state).map(async (request) => {
      const { at } = events[request.seq] as RunEvent;
      const expiry = at + 60_000 * (await minutesAllowed(db, state, request));
      return { ...request, askedAt: new Date(at), expiresAt: Number.isFinite(expiry) ? new Date(expiry) : undefined };
    }),
  );
  return { id, agent, state, requests };
}

export const hasExpired = ({ expiresAt }: OpenRequest): boolean => expiresAt !== undefined && expiresAt <= new Date();

async function oldestWaitingRuns(
  db: Database,
  { projectId, agentId, cursor }: Filter,
  take: number,
): Promise<string[]> {
  const where = { runId: { gt: cursor }, run: { projectId, agentId } };
  const groups = await db.openApproval.groupBy({ by: ["runId"], where, orderBy: { runId: "asc" }, take });
  return groups.map(({ runId }) => runId);
}

export const countInbox = async (db: Database, filter: Filter): Promise<number> =>
  (await oldestWaitingRuns(db, filter, MAX_COUNT)).length;

/** One page of the runs that have an open request, oldest first. */
export async function listInbox(db: Database, { limit, ...filter }: Filter & { limit: number }) {
  const ids = await oldestWaitingRuns(db, filter, limit + 1);
  const runs = await Promise.all(ids.slice(0, limit).map((id) => openRequestsOf(db, id)));
  return {
    runs: runs.filter(({ requests }) => requests.length > 0),
    next: ids.length > limit ? ids[limit - 1] : undefined,
  };
}
