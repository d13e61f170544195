import type { Decision, NewEvent } from "../core/events";
import { sameJson } from "../core/json";
import { invalid, Refusal } from "../core/refusal";
import { pendingOf, type RunState } from "../core/run-state";
import { problemWithInput } from "../schema/validate";

/** The event for a person's decision, or a refusal that leaves the question open. */
export function decisionEvent(
  state: RunState,
  callId: string,
  { body, seq, ...decision }: Decision & { seq?: number },
): NewEvent {
  const { parent } = state.started;
  if (parent) throw new Refusal("conflict", `Another agent started this run. Decide on that agent's run, ${parent}.`);
  const question = pendingOf(state).find((pending) => pending.callId === callId);
  if (!question)
    throw new Refusal(
      "conflict",
      `The call "${callId}" is not waiting for a decision. Someone may have decided already.`,
    );

  if (seq !== undefined && seq !== question.seq) {
    throw new Refusal(
      "conflict",
      "That question was answered already, and the call has raised another. Look at it first.",
    );
  }

  const event = { type: "decided", callId, ...decision } as const;
  if (decision.decision === "deny" || !body || sameJson(body, question.command.body)) return event;
  if (question.reason === "outcome-unknown") throw invalid("A call that is sent again cannot be edited.");
  const problem = problemWithInput(question.inputSchema, body);
  if (problem) throw invalid(`The edited input is not valid: ${problem}.`);
  return { ...event, body };
}
