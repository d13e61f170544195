// An OpenAI client resends the whole history and has no id for it, so Reins remembers which run each history ends in.

import type { Context } from "../../api/operation";
import { loadRunSetup } from "../../engine/runner/run-setup";
import type { CurrentRun } from "../../engine/runner/runner";
import { digestOf } from "../../store/idempotency";
import type { Prompt } from "./request";

/** Takes the place of a fingerprint once two runs have read the same and done different things. */
const AMBIGUOUS = "ambiguous";

const keyOf = ({ principal }: Context, { agent, user, history }: Omit<Prompt, "input">) =>
  digestOf({ caller: principal.id, agent, user, history });

export async function remember(
  context: Context,
  prompt: Prompt,
  reply: string,
  { id, state }: CurrentRun,
): Promise<void> {
  const key = keyOf(context, {
    ...prompt,
    history: [...prompt.history, { role: "user", text: prompt.input }, { role: "assistant", text: reply.trim() }],
  });
  const { earlier } = await loadRunSetup(context, state);
  const calls = [...earlier, state].flatMap(({ steps }) => steps.flatMap((step) => step.calls));
  const fingerprint = digestOf(calls.map(({ command, edited, result }) => ({ command, edited, result })));
  const { receipt } = context.db;
  const kept = await receipt.upsert({
    where: { key },
    create: { key, fingerprint, runId: id },
    update: { runId: id, createdAt: new Date() },
  });
  // Two people behind one key may both have been told "Done.", and neither may go on from the other's results.
  if (kept.fingerprint !== fingerprint) await receipt.updateMany({ where: { key }, data: { fingerprint: AMBIGUOUS } });
}

/** The run that gave the last reply in this history, if that is certain and the run is still there. */
export async function recall(context: Context, prompt: Prompt, agentId: string) {
  const { db } = context;
  const receipt =
    prompt.history.length > 0 && (await db.receipt.findUnique({ where: { key: keyOf(context, prompt) } }));
  if (!receipt || receipt.fingerprint === AMBIGUOUS) return null;
  return db.run.findUnique({ where: { id: receipt.runId, agentId }, select: { id: true, conversation: true } });
}
