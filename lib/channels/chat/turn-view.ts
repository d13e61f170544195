import { isForVisitor } from "../../approvals/who-decides";
import type { ChatTurn, ChatUpdate } from "../../core/chat";
import { isObject, type JsonObject, sameJson } from "../../core/json/json";
import { defaultConfirmText } from "../../core/run/approvals";
import type { Failure } from "../../core/run/events";
import {
  type Call,
  finalMessageOf,
  openCalls,
  type PendingApproval,
  pendingApprovals,
  type RunState,
  statusOf,
} from "../../core/run/run-state";
import { plainWordsOf } from "../../core/text/words";
import { propertiesOf } from "../../core/tools/tool-rules";
import type { CurrentRun, RunServices } from "../../engine/runner/runner";
import { changesForUser, changesOf } from "../../engine/runner/steps/changes";
import { mapSchema } from "../../platform/schema/map-schema";
import { watchAnswer } from "../watch-answer";

const asLabel = (name: string) => plainWordsOf(name).replace(/^./, (first) => first.toUpperCase());

/** Removes descriptions and examples, which were written for the model and may name tools or internal rules. */
function schemaForVisitor({ description, examples, example, $comment, ...node }: JsonObject): JsonObject {
  if (!isObject(node.properties)) return node;
  const titled = Object.entries(propertiesOf(node)).map(([name, field]) => [
    name,
    { title: asLabel(name), ...(isObject(field) && field) },
  ]);
  return { ...node, properties: Object.fromEntries(titled) };
}

/** An approval request as the chat shows it. */
const requestForVisitor = ({
  callId,
  seq,
  reason,
  text,
  command,
  inputSchema,
}: PendingApproval): ChatTurn["questions"][number] => ({
  callId,
  seq,
  reason,
  text: text === defaultConfirmText(command.name) ? `${asLabel(command.name)}?` : text,
  command,
  inputSchema: mapSchema(inputSchema, schemaForVisitor),
});

/** Only started calls are shown. They passed validation, so the model cannot have made up the name. */
const activityOf = ({ phase, command }: Call): string[] => (phase === "started" ? [plainWordsOf(command.name)] : []);

const problemOf = ({ code }: Failure): string =>
  code.endsWith("_limit")
    ? "That took more work than one message is allowed. Try asking for less at a time."
    : "Something went wrong before the answer was ready.";

/** A run as the chat shows it. Fields are picked by name, so that a new field of runs cannot leak to visitors. */
export async function turnOf(services: RunServices, { id, state }: { id: string; state: RunState }): Promise<ChatTurn> {
  const { started, ended } = state;
  const answer = finalMessageOf(state);
  const pending = pendingApprovals(state);
  const questions: ChatTurn["questions"] = [];
  for (const request of pending)
    if (await isForVisitor(services, state, request.callId)) questions.push(requestForVisitor(request));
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

/** Yields the turn as it is now, and then each change to it until it ends. */
export async function* followTurn(
  services: RunServices,
  run: CurrentRun,
  signal: AbortSignal,
): AsyncGenerator<ChatUpdate> {
  let turn = await turnOf(services, run);
  yield { turn };
  let shown = "";
  for await (const { cause, state, answer } of watchAnswer(services, run, signal)) {
    if (cause === "event") {
      const changed = await turnOf(services, { id: run.id, state });
      if (!sameJson(changed, turn)) yield { turn: changed };
      turn = changed;
    } else if (answer.text !== shown) {
      const from = answer.text.startsWith(shown) ? shown.length : 0;
      yield { writing: { from, text: answer.text.slice(from) } };
      shown = answer.text;
    }
  }
}
