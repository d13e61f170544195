import type { Question, RunEvent } from "../core/events";
import { foldAll } from "../core/fold";
import { type Pending, pendingOf, type RunState } from "../core/run-state";
import type { Database } from "../store/database";
import { readRun } from "../store/run-rows";

export type OpenQuestion = Pending & { askedAt: Date; expiresAt?: Date };

export type RunQuestions = { id: string; agent: string; state: RunState; questions: OpenQuestion[] };

/** An inner agent's question is open in every run that it passed up through, so the shortest of their limits holds. */
async function minutesAllowed(db: Database, { started }: RunState, { inner }: Question): Promise<number> {
  const own = started.limits.approvalMinutes ?? Number.POSITIVE_INFINITY;
  if (!inner) return own;
  const state = foldAll((await readRun(db, inner.run)).events);
  const question = pendingOf(state).find(({ callId }) => callId === inner.callId);
  return question ? Math.min(own, await minutesAllowed(db, state, question)) : own;
}

/** What a run is asking, according to its stored log. */
export async function questionsOf(db: Database, id: string): Promise<RunQuestions> {
  const { agent, events } = await readRun(db, id);
  const state = foldAll(events);
  const questions = await Promise.all(
    pendingOf(state).map(async (question) => {
      const { at } = events[question.seq] as RunEvent;
      const expiry = at + 60_000 * (await minutesAllowed(db, state, question));
      return { ...question, askedAt: new Date(at), expiresAt: Number.isFinite(expiry) ? new Date(expiry) : undefined };
    }),
  );
  return { id, agent, state, questions };
}

export const hasExpired = ({ expiresAt }: OpenQuestion): boolean => expiresAt !== undefined && expiresAt <= new Date();
