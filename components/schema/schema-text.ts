import { messageOf } from "@/lib/core/errors";
import { isObject, type JsonObject, parseJson, stringifyJson } from "@/lib/core/json/json";

export const schemaToText = (schema: JsonObject): string => stringifyJson(schema, 2);

export function readSchemaText(
  text: string,
): { schema: JsonObject; problem?: undefined } | { schema?: undefined; problem: string } {
  try {
    const schema = parseJson(text);
    return isObject(schema) ? { schema } : { problem: "The schema must be a JSON object, in { and }." };
  } catch (error) {
    return { problem: `The schema is not valid JSON: ${withLine(messageOf(error), text)}.` };
  }
}

/** Parsers give an offset, and an editor shows lines. */
const withLine = (message: string, text: string) =>
  message.replace(
    /(?:in JSON )?at position (\d+).*/,
    (_, offset) => `on line ${text.slice(0, Number(offset)).split("\n").length}`,
  );

/** Parses the schema, and throws if it is not valid. */
export function schemaOfText(text: string): JsonObject {
  const { schema, problem } = readSchemaText(text);
  if (!schema) throw new Error(problem);
  return schema;
}
