import { VISITOR_PREFIX } from "../core/chat";
import { LIMITS } from "../core/limits";
import type { Prisma } from "../generated/prisma/client";
import type { Database } from "../store/database";

export type Spending = { messages: number; tokens: number; dollars: number; unpriced: number };

const byVisitors = (agentId: string) => ({ agentId, startedBy: { startsWith: VISITOR_PREFIX } });

/** What an agent's visitors have used since midnight UTC. A run's share is known once it has ended or waits. */
export async function spentToday(db: Database, agentId: string): Promise<Spending> {
  const createdAt = { gte: new Date(new Date().setUTCHours(0, 0, 0, 0)) };
  const spent = { messages: 0, tokens: 0, dollars: 0, unpriced: 0 };
  let where: Prisma.RunWhereInput = { ...byVisitors(agentId), createdAt };
  // An inner agent's run has a row of its own, which its caller's does not include.
  for (let depth = 0; depth <= LIMITS.agentDepth; depth++, where = { caller: where }) {
    const { _count, _sum } = await db.run.aggregate({
      where,
      _count: { _all: true, cost: true },
      _sum: { tokens: true, cost: true },
    });
    if (_count._all === 0) break;
    if (depth === 0) spent.messages = _count._all;
    spent.tokens += _sum.tokens ?? 0;
    spent.dollars += _sum.cost ?? 0;
    spent.unpriced += _count._all - _count.cost;
  }
  return spent;
}

export const runsUnderWay = (db: Database, agentId: string): Promise<number> =>
  db.run.count({ where: { ...byVisitors(agentId), status: { in: ["queued", "running"] } } });
