// The calls that count toward running totals. The rows outlive their runs, so deleting a run makes no room.

import { RULE_LIMITS } from "../core/definitions/approval-rule";
import type { RunEvent } from "../core/run/events";
import { OPEN_STATUSES, type RunState } from "../core/run/run-state";
import { countsInTotals, periodMs, type Share } from "../core/run/verdict";
import type { UserKey } from "../core/users";
import type { Prisma } from "../generated/prisma/client";
import type { Database, Queries, Statement } from "./database";
import { digestOf } from "./idempotency";
import { withLock } from "./locks";

export type JudgedCall = { projectId: string; toolId: string; runId: string; callId: string; user?: UserKey };

const digestOfUser = ({ issuer, id }: UserKey) => digestOf([issuer, id]);

/** For each share, what the tool's calls have added. A call that still waits counts, however long ago it was judged. */
export async function readTotals(db: Queries, toolId: string, shares: Share[]) {
  async function sumOf(key: string, when: Prisma.CountedCallWhereInput) {
    const where = { total: digestOf([toolId, key]), ...when };
    return (await db.countedCall.aggregate({ _sum: { amount: true }, where }))._sum.amount ?? 0;
  }
  const sums: number[] = [];
  for (const { key, total } of shares) {
    const since = new Date(Date.now() - periodMs(total));
    const isOpen = { openRunId: { not: null }, openRun: { status: { in: OPEN_STATUSES } } };
    // In this order, a waiting call that finishes between the two queries is not missed.
    sums.push((await sumOf(key, { at: { lte: since }, ...isOpen })) + (await sumOf(key, { at: { gt: since } })));
  }
  return sums;
}

/**
 * Reads the totals and adds the call to them in one step, so that of two calls at once, one sees the other. A call that
 * is judged again, after an edit or a crash, replaces its own rows.
 */
export function addToTotals(db: Database, call: JudgedCall, shares: Share[]): Promise<number[]> {
  const { projectId, toolId, runId, callId, user } = call;
  const row = { runId, callId, projectId, openRunId: runId, user: user && digestOfUser(user), at: new Date() };
  // Totals that differ only in their period or limit share one row.
  const amounts = new Map(shares.map(({ key, amount }) => [digestOf([toolId, key]), amount]));
  return withLock(db, "totals", async (transaction) => {
    await transaction.countedCall.deleteMany({ where: { runId, callId } });
    const earlier = await readTotals(transaction, toolId, shares);
    await transaction.countedCall.createMany({
      data: [...amounts].map(([total, amount]) => ({ ...row, total, amount })),
    });
    return earlier;
  });
}

/** Part of the commit that stores a call's result: the call's period begins, or the call leaves the totals. */
export function settleTotals(db: Database, runId: string, events: RunEvent[], { steps }: RunState): Statement[] {
  return events.flatMap((event) => {
    if (event.type !== "call-finished") return [];
    const isMeant = ({ id }: { id: string }) => id === event.callId;
    const call = steps.findLast(({ calls }) => calls.some(isMeant))?.calls.find(isMeant);
    if (!call?.hasRule) return [];
    const where = { runId, callId: call.id };
    return countsInTotals(call)
      ? db.countedCall.updateMany({ where, data: { openRunId: null, at: new Date(event.at) } })
      : db.countedCall.deleteMany({ where });
  });
}

/** Takes one user's calls out of a project's totals. */
export const eraseFromTotals = (db: Queries, projectId: string, user: UserKey): Statement =>
  db.countedCall.deleteMany({ where: { projectId, user: digestOfUser(user) } });

/** Rows are kept for the longest period, because a builder may lengthen a total's period. */
export const deleteOldTotals = (db: Database): Statement =>
  db.countedCall.deleteMany({ where: { at: { lt: new Date(Date.now() - RULE_LIMITS.hours * 3_600_000) } } });
