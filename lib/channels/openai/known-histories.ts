// An OpenAI client sends the whole history with each request, and no conversation id. Reins stores a hash of each
// history with the run that wrote its last message, so that the next turn can continue from that run.

import type { RequestContext } from "../../access/request-context";
import { loadRunSetup } from "../../engine/runner/run-setup";
import type { CurrentRun } from "../../engine/runner/runner";
import { digestOf } from "../../store/idempotency";
import type { Prompt } from "./request";

/** Replaces the fingerprint when two runs have the same history but different tool calls or results. */
const AMBIGUOUS = "ambiguous";

const keyOf = ({ principal }: RequestContext, { agent, user, history }: Omit<Prompt, "input">) =>
  digestOf({ caller: principal.id, agent, user, history });

export async function recordHistory(
  context: RequestContext,
  prompt: Prompt,
  answer: string,
  { id, state }: CurrentRun,
): Promise<void> {
  const key = keyOf(context, {
    ...prompt,
    history: [...prompt.history, { role: "user", text: prompt.input }, { role: "assistant", text: answer.trim() }],
  });
  const { earlier } = await loadRunSetup(context, state);
  const calls = [...earlier, state].flatMap(({ steps }) => steps.flatMap((step) => step.calls));
  const fingerprint = digestOf(calls.map(({ command, edited, result }) => ({ command, edited, result })));
  const { openAiHistory } = context.db;
  const stored = await openAiHistory.upsert({
    where: { key },
    create: { key, fingerprint, runId: id },
    update: { runId: id, createdAt: new Date() },
  });
  // Two users of one key may both have got the answer "Done.". Neither may continue from the other's tool results.
  if (stored.fingerprint !== fingerprint)
    await openAiHistory.updateMany({ where: { key }, data: { fingerprint: AMBIGUOUS } });
}

/** The run that wrote the last message of this history. Null if it is unknown, ambiguous or deleted. */
export async function findRunOfHistory(context: RequestContext, prompt: Prompt, agentId: string) {
  const { db } = context;
  const known =
    prompt.history.length > 0 && (await db.openAiHistory.findUnique({ where: { key: keyOf(context, prompt) } }));
  if (!known || known.fingerprint === AMBIGUOUS) return null;
  return db.run.findUnique({ where: { id: known.runId, agentId }, select: { id: true, conversation: true } });
}
