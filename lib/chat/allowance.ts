import { setTimeout as sleep } from "node:timers/promises";
import ipaddr from "ipaddr.js";
import { invalid, Refusal } from "../core/refusal";
import type { Principal } from "../core/roles";
import { countUp } from "../store/counters";
import type { Database } from "../store/database";
import { digestOf } from "../store/receipts";
import { linkOf } from "./links";
import { runsUnderWay, spentToday } from "./spending";

/** How long a process that was killed while it held a link can keep others out. */
const HOLD_MS = 10_000;
const RETRY_MS = 50;
const RETRIES = 100;

/** What the person in a chat wants to set going, and how many characters of theirs the model would read. */
type Demand = { kind: "message" | "decision"; length: number };

const tooMany = (message: string) => new Refusal("too_many_requests", message);
const busy = () => tooMany("The chat is busy. Try again in a moment.");

/** One IPv6 customer has a whole /64 to choose addresses from. */
function networkOf(address: string): string {
  const parsed = ipaddr.isValid(address) ? ipaddr.process(address) : undefined;
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(":") : String(parsed ?? address);
}

/** One at a time in all processes, or requests that come together would all find the last place free. */
async function inTurn<Value>(db: Database, key: string, work: () => Promise<Value>): Promise<Value> {
  for (let tries = 0; (await countUp(db, key, HOLD_MS)) > 1; tries++) {
    if (tries === RETRIES) throw busy();
    await sleep(RETRY_MS * (0.5 + Math.random()));
  }
  try {
    return await work();
  } finally {
    await db.counter.deleteMany({ where: { key } });
  }
}

/** Starts or resumes a run, for a visitor only within the limits of the link. `proceed` must not wait for the run. */
export async function withinAllowance<Value>(
  { db, principal, address }: { db: Database; principal: Principal; address(): string },
  { kind, length }: Demand,
  proceed: () => Promise<Value>,
): Promise<Value> {
  if (principal.role !== "visitor") return proceed();
  const link = await linkOf(db, principal.agentId ?? "");
  if (!link) throw new Refusal("unauthorized", "This link no longer works.");
  if (length > link.messageLength)
    throw invalid(`That is too long. Write at most ${link.messageLength.toLocaleString("en")} characters.`);
  const sender = digestOf([link.agentId, networkOf(address())]);
  if ((await countUp(db, `chat-sender/${sender}`, 60_000)) > link.messagesPerMinute)
    throw tooMany("You are sending too fast. Wait a minute, and try again.");

  return inTurn(db, `chat-link/${link.agentId}`, async () => {
    // Counted first, so that a run which ends meanwhile is in the sums if it is not in the count.
    const underWay = await runsUnderWay(db, link.agentId);
    const { messages, tokens, dollars } = await spentToday(db, link.agentId);
    const isSpent = tokens >= link.tokensPerDay || dollars >= link.dollarsPerDay;
    if (isSpent || (kind === "message" && messages >= link.messagesPerDay))
      throw tooMany("This chat has reached its limit for today. Try again tomorrow.");
    if (underWay >= link.runsAtOnce) throw busy();
    return proceed();
  });
}
