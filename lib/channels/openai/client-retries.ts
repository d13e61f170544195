// After a timeout or a lost connection, OpenAI's clients retry a request without an idempotency key. Reins stores a
// hash of each unanswered request, so that a retry gets the same run.

import type { RequestContext } from "../../access/request-context";
import { newId } from "../../store/database";
import { digestOf } from "../../store/idempotency";
import type { Prompt } from "./request";

/** By default a client makes three attempts of up to ten minutes each, which fits in this time. */
const RETRIED_WITHIN_MS = 3_600_000;

const keyOf = ({ principal }: RequestContext, prompt: Prompt) =>
  digestOf({ caller: principal.id, project: principal.projectId, unanswered: prompt });

/** The id for a request's run. A retry gets the id of the previous attempt, so that the work is done only once. */
export async function runIdOfAttempt(context: RequestContext, prompt: Prompt): Promise<string> {
  const { db, header } = context;
  const key = keyOf(context, prompt);
  if (Number(header("x-stainless-retry-count")) > 0) {
    const since = new Date(Date.now() - RETRIED_WITHIN_MS);
    const earlier = await db.idempotencyKey.findFirst({ where: { key, createdAt: { gt: since } } });
    if (earlier) return earlier.runId;
  }
  const attempt = { runId: newId(), createdAt: new Date() };
  await db.idempotencyKey.upsert({ where: { key }, create: { key, fingerprint: key, ...attempt }, update: attempt });
  return attempt.runId;
}

/** Call this once the response is sent. An identical later request then starts a new run, even if it is a retry. */
export const forgetAttempt = (context: RequestContext, prompt: Prompt, runId: string) =>
  context.db.idempotencyKey.deleteMany({ where: { key: keyOf(context, prompt), runId } });
