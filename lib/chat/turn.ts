import type { ChatTurn } from "../core/chat";
import type { Failure } from "../core/events";
import { type Call, lastWordOf, openCalls, pendingOf, type RunState, statusOf } from "../core/run-state";
import { wordsOf } from "../core/words";
import { toolNamed } from "../prompt/tool-lookup";
import type { RunServices } from "../runner/runner";

/** The tool that asks has the say, also where it is an inner agent's. Only staff can check an unknown outcome. */
async function isForVisitor(services: RunServices, state: RunState, callId: string): Promise<boolean> {
  const call = state.steps.at(-1)?.calls.find(({ id }) => id === callId);
  if (call?.asked?.reason !== "confirm") return false;
  const { inner } = call.asked;
  if (inner) return isForVisitor(services, (await services.runner.read(inner.run)).state, inner.callId);
  const snapshot = await services.snapshots.load(state.started.snapshot);
  return toolNamed(snapshot, call.command.name)?.confirmedBy === "visitor";
}

/** A started call is a valid one, so its name is the builder's and not something that the model made up. */
function activityOf({ phase, command: { name } }: Call): string[] {
  if (phase !== "started") return [];
  return [/^[\w .-]+$/.test(name) ? wordsOf(name).join(" ") : name];
}

const problemOf = ({ code }: Failure): string =>
  code.endsWith("_limit")
    ? "That took more work than one message is allowed. Try asking for less at a time."
    : "Something went wrong before the answer was ready.";

/** Each field is picked by name, so that nothing that is added to a run later can reach a visitor by itself. */
export async function turnOf(services: RunServices, { id, state }: { id: string; state: RunState }): Promise<ChatTurn> {
  const { started, ended } = state;
  const answer = lastWordOf(state);
  const pending = pendingOf(state);
  const questions: ChatTurn["questions"] = [];
  for (const { callId, seq, reason, text, command, inputSchema } of pending)
    if (await isForVisitor(services, state, callId))
      questions.push({ callId, seq, reason, text, command, inputSchema });
  return {
    id,
    conversation: started.conversation,
    input: started.input,
    status: statusOf(state),
    activities: [...new Set(openCalls(state).flatMap(activityOf))],
    questions,
    waitsForStaff: questions.length < pending.length,
    answer,
    problem: ended?.error && answer === undefined ? problemOf(ended.error) : undefined,
  };
}
