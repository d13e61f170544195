import jsonata from "jsonata";
import { messageOf } from "../../../core/errors";
import { asText, tryParseJson } from "../../../core/json/json";

export function problemWithTrim(expression: string): string | undefined {
  try {
    jsonata(expression);
    return undefined;
  } catch (error) {
    return `${messageOf(error)}, at character ${(error as jsonata.JsonataError).position}`;
  }
}

export async function trim({
  expression,
  text,
}: {
  expression: string;
  text: string;
}): Promise<{ text: string } | { problem: string }> {
  const response = tryParseJson(text);
  if (response === undefined) return { problem: "the response is not JSON" };
  try {
    const trimmed = await jsonata(expression, { stack: 500 }).evaluate(response);
    return { text: trimmed === undefined ? "" : asText(trimmed) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
