import type { ChatTurn } from "../../core/chat";
import { isObject, type JsonObject } from "../../core/json/json";
import { defaultConfirmText } from "../../core/run/approvals";
import type { PendingApproval } from "../../core/run/run-state";
import { plainWordsOf } from "../../core/text/words";
import { propertiesOf } from "../../core/tools/tool-rules";
import { mapSchema } from "../../platform/schema/map-schema";

const asLabel = (name: string) => plainWordsOf(name).replace(/^./, (first) => first.toUpperCase());

/** Descriptions and examples were written for the model, and may name tools or internal rules. */
function forPeople({ description, examples, example, $comment, ...node }: JsonObject): JsonObject {
  if (!isObject(node.properties)) return node;
  const titled = Object.entries(propertiesOf(node)).map(([name, field]) => [
    name,
    { title: asLabel(name), ...(isObject(field) && field) },
  ]);
  return { ...node, properties: Object.fromEntries(titled) };
}

/** A question as the person in a chat sees it. */
export const requestForVisitor = ({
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
  inputSchema: mapSchema(inputSchema, forPeople),
});
