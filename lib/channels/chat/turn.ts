import { isForVisitor } from "../../approvals/who-decides";
import type { ChatTurn } from "../../core/chat";
import type { Failure } from "../../core/run/events";
import {
  type Call,
  finalMessageOf,
  openCalls,
  pendingApprovals,
  type RunState,
  statusOf,
} from "../../core/run/run-state";
import { plainWordsOf } from "../../core/text/words";
import type { RunServices } from "../../engine/runner/runner";
import { changesForUser, changesOf } from "../../engine/runner/steps/changes";
import { requestForVisitor } from "./visitor-approval";

/** A started call is a valid one, so its name is the builder's and not something that the model made up. */
const activityOf = ({ phase, command }: Call): string[] => (phase === "started" ? [plainWordsOf(command.name)] : []);

const problemOf = ({ code }: Failure): string =>
  code.endsWith("_limit")
    ? "That took more work than one message is allowed. Try asking for less at a time."
    : "Something went wrong before the answer was ready.";

/** Each field is picked by name, so that nothing that is added to a run later can reach a visitor by itself. */
export async function turnOf(services: RunServices, { id, state }: { id: string; state: RunState }): Promise<ChatTurn> {
  const { started, ended } = state;
  const answer = finalMessageOf(state);
  const pending = pendingApprovals(state);
  const questions: ChatTurn["questions"] = [];
  for (const question of pending)
    if (await isForVisitor(services, state, question.callId)) questions.push(requestForVisitor(question));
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
