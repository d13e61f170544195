// After a timeout or a lost connection OpenAI's clients send a request again, with no idempotency key.

import type { Context } from "../../api/operation";
import { newId } from "../../store/database";
import { digestOf, runIdFor } from "../../store/idempotency";
import type { Prompt } from "./request";

/** Three attempts of ten minutes, which is the clients' default, fit in this. */
const RETRIED_WITHIN_MS = 3_600_000;

const keyOf = ({ principal }: Context, prompt: Prompt) => digestOf({ caller: principal.id, unanswered: prompt });

/** The id for a request's run. A repeat gets the id of the attempt before it, and so does the work only once. */
export async function runIdOfAttempt(context: Context, prompt: Prompt): Promise<string> {
  const { db, principal, header } = context;
  const idempotencyKey = header("idempotency-key");
  if (idempotencyKey) return runIdFor(db, principal, idempotencyKey, prompt);

  const key = keyOf(context, prompt);
  if (Number(header("x-stainless-retry-count")) > 0) {
    const since = new Date(Date.now() - RETRIED_WITHIN_MS);
    const earlier = await db.receipt.findFirst({ where: { key, createdAt: { gt: since } } });
    if (earlier) return earlier.runId;
  }
  const attempt = { runId: newId(), createdAt: new Date() };
  await db.receipt.upsert({ where: { key }, create: { key, fingerprint: key, ...attempt }, update: attempt });
  return attempt.runId;
}

/** Once a client has had its reply, the same request is a new one, even if only its second attempt arrives. */
export const forgetAttempt = (context: Context, prompt: Prompt, runId: string) =>
  context.db.receipt.deleteMany({ where: { key: keyOf(context, prompt), runId } });
