import type { ChatTurn } from "../core/chat";
import type { Failure } from "../core/events";
import { type Call, lastWordOf, openCalls, pendingOf, type RunState, statusOf } from "../core/run-state";
import { plainWordsOf } from "../core/words";
import { toolNamed } from "../prompt/tool-lookup";
import { changesForUser, changesOf } from "../runner/changes";
import type { RunServices } from "../runner/runner";
import { visitorQuestion } from "./visitor-question";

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
const activityOf = ({ phase, command }: Call): string[] => (phase === "started" ? [plainWordsOf(command.name)] : []);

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
  for (const question of pending)
    if (await isForVisitor(services, state, question.callId)) questions.push(visitorQuestion(question));
  const changes = ended && answer === undefined ? changesForUser(await changesOf(services.db, state)) : [];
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
    changes: changes.length > 0 ? changes : undefined,
  };
}
