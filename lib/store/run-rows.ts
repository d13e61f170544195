import type { RunEvent } from "../core/events";
import { parseJson } from "../core/json";
import { Refusal } from "../core/refusal";
import { hasError, type RunState, statusOf, workedMs } from "../core/run-state";
import type { Database } from "./database";

const PREVIEW_LENGTH = 500;

// Databases cut a string at a NUL, or refuse it.
const preview = (text: string) => text.slice(0, PREVIEW_LENGTH).replaceAll("\0", " ").toWellFormed();

/** The columns that never change. */
export const identityOf = ({ started }: RunState) => ({
  agent: started.agent,
  conversation: started.conversation,
  parent: started.parent,
  input: preview(started.input),
  createdAt: new Date(started.at),
});

export function progressOf(state: RunState) {
  const outcome = state.ended?.output ?? state.ended?.error?.message;
  return {
    status: statusOf(state),
    outcome: outcome && preview(outcome),
    steps: state.steps.length,
    errors: state.steps.filter(hasError).length,
    tokens: state.usage.input + state.usage.output,
    cost: state.cost ?? null,
    workedMs: workedMs(state),
    ...(state.ended && { callerTokens: null }),
  };
}

export async function readRun(db: Database, id: string): Promise<{ events: RunEvent[]; callerTokens: string | null }> {
  const row = await db.run.findUnique({
    where: { id },
    select: { callerTokens: true, events: { select: { events: true }, orderBy: { seq: "asc" } } },
  });
  if (!row) throw new Refusal("not_found", `There is no run with the id "${id}".`);
  return { ...row, events: row.events.flatMap((batch) => parseJson<RunEvent[]>(batch.events)) };
}
