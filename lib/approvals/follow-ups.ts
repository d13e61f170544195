// A decision without `seq` names only a call, and one call can raise question after question. What tells an answer to a
// later one from the earlier answer sent again is that its sender has been shown the later one.
import type { Actor } from "../core/events";
import { openCalls, type RunState } from "../core/run-state";
import { logger } from "../log/logger";
import type { Database } from "../store/database";
import { digestOf } from "../store/receipts";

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
