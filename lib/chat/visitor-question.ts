import type { ChatTurn } from "../core/chat";
import { isObject, type JsonObject } from "../core/json";
import type { Pending } from "../core/run-state";
import { defaultQuestionFor, propertiesOf } from "../core/tool-rules";
import { plainWordsOf } from "../core/words";
import { mapSchema } from "../schema/map-schema";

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
export const visitorQuestion = ({
  callId,
  seq,
  reason,
  text,
  command,
  inputSchema,
}: Pending): ChatTurn["questions"][number] => ({
  callId,
  seq,
  reason,
  text: text === defaultQuestionFor(command.name) ? `${asLabel(command.name)}?` : text,
  command,
  inputSchema: mapSchema(inputSchema, forPeople),
});
