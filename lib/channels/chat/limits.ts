// The limits of a public chat link: message length, messages per minute, runs at once, and daily messages, tokens and
// dollars. They are counted and enforced here, for each message (see ../start-turn.ts) and decision of a visitor.

import { setTimeout as sleep } from "node:timers/promises";
import ipaddr from "ipaddr.js";
import { linkOf } from "../../access/chat-links";
import { VISITOR_PREFIX } from "../../core/chat";
import { invalid, ReinsError } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import type { Principal } from "../../core/roles";
import type { Prisma } from "../../generated/prisma/client";
import { countUp } from "../../store/counters";
import type { Database } from "../../store/database";
import { digestOf } from "../../store/idempotency";

export type Spending = { messages: number; tokens: number; dollars: number; unpriced: number };

const byVisitors = (agentId: string) => ({ agentId, startedBy: { startsWith: VISITOR_PREFIX } });

/** What an agent's visitors have used since midnight UTC. A run's tokens and cost count once the run is idle. */
export async function spentToday(db: Database, agentId: string): Promise<Spending> {
  const createdAt = { gte: new Date(new Date().setUTCHours(0, 0, 0, 0)) };
  const spent = { messages: 0, tokens: 0, dollars: 0, unpriced: 0 };
  let where: Prisma.RunWhereInput = { ...byVisitors(agentId), createdAt };
  // The run of an inner agent has its own row, and the calling run's totals do not include it.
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

const countActiveRuns = (db: Database, agentId: string): Promise<number> =>
  db.run.count({ where: { ...byVisitors(agentId), status: { in: ["queued", "running"] } } });

/** The lock expires after this time, in case the process that holds it is killed. */
const LOCK_MS = 10_000;
const RETRY_MS = 50;
const RETRIES = 100;

/** What the visitor sends. `length` is how many of the visitor's characters the model would read. */
type VisitorInput = { kind: "message" | "decision"; length: number };

const tooMany = (message: string) => new ReinsError("too_many_requests", message);
const busy = () => tooMany("The chat is busy. Try again in a moment.");

/** An IPv6 user can use any address in a /64 network, so the limit counts networks. */
function networkOf(address: string): string {
  const parsed = ipaddr.isValid(address) ? ipaddr.process(address) : undefined;
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(":") : String(parsed ?? address);
}

/** A lock across all processes. Without it, simultaneous requests could all pass a limit that has room for one. */
async function withLinkLock<Value>(db: Database, key: string, work: () => Promise<Value>): Promise<Value> {
  for (let tries = 0; (await countUp(db, key, LOCK_MS)) > 1; tries++) {
    if (tries === RETRIES) throw busy();
    await sleep(RETRY_MS * (0.5 + Math.random()));
  }
  try {
    return await work();
  } finally {
    await db.counter.deleteMany({ where: { key } });
  }
}

export const hasChatLimits = ({ role }: Principal): boolean => role === "visitor";

/**
 * Calls `proceed` to start or resume a run, unless a visitor would exceed the link's limits. `proceed` runs under the
 * link's lock, so it must not wait for the run.
 */
export async function withinChatLimits<Value>(
  { db, principal, address }: { db: Database; principal: Principal; address?(): string },
  { kind, length }: VisitorInput,
  proceed: () => Promise<Value>,
): Promise<Value> {
  if (!hasChatLimits(principal)) return proceed();
  const link = await linkOf(db, principal.agentId ?? "");
  if (!link) throw new ReinsError("unauthorized", "This link no longer works.");
  if (length > link.messageLength)
    throw invalid(`That is too long. Write at most ${link.messageLength.toLocaleString("en")} characters.`);
  const sender = digestOf([link.agentId, networkOf(address?.() ?? "")]);
  if ((await countUp(db, `chat-sender/${sender}`, 60_000)) > link.messagesPerMinute)
    throw tooMany("You are sending too fast. Wait a minute, and try again.");

  return withLinkLock(db, `chat-link/${link.agentId}`, async () => {
    // Active runs are counted first. In the other order, a run that ends between the queries would be in neither.
    const activeRuns = await countActiveRuns(db, link.agentId);
    const { messages, tokens, dollars } = await spentToday(db, link.agentId);
    const isSpent = tokens >= link.tokensPerDay || dollars >= link.dollarsPerDay;
    if (isSpent || (kind === "message" && messages >= link.messagesPerDay))
      throw tooMany("This chat has reached its limit for today. Try again tomorrow.");
    if (activeRuns >= link.runsAtOnce) throw busy();
    return proceed();
  });
}
