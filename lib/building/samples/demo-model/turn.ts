import { asText, isObject, type Json, type JsonObject, tryParseJson } from "../../../core/json/json";
import type { Command } from "../../../core/run/events";

export type ChatMessage = {
  role: string;
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string } }[];
};

/** `data` is the result parsed, where it is JSON. */
export type ToolResult = { name: string; isError: boolean; text: string; data: Json | undefined };

/** What the demo model reads out of a request: the user's latest message, the clock, and the results since. */
export type Turn = { message: string; today: string; offset: string; results: ToolResult[] };

export type Reply = { why: string } & ({ call: Command } | { answer: string } | { question: string });

const CLOCK = /\n\n\[Now: \w+ ([\d-]+) .*UTC([+-][\d:]+)\].*$/s;

function toolResult(name: string, isError: boolean, content: string): ToolResult {
  // After a person's edit, the result follows a remark about it.
  const text = content.split("\nResult: ").at(-1) ?? "";
  return { name, isError, text, data: tryParseJson(text) };
}

export function turnOf(messages: ChatMessage[]): Turn {
  const at = messages.findLastIndex(({ role, content }) => role === "user" && CLOCK.test(content ?? ""));
  const opening = messages[at]?.content ?? "";
  const [, today = "", offset = "+00:00"] = opening.match(CLOCK) ?? [];
  const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls);
  const results = messages.slice(at + 1).flatMap(({ role, content, tool_call_id }): ToolResult[] => {
    const text = content ?? "";
    const call = calls.findLast(({ id }) => id === tool_call_id);
    if (call) return [toolResult(call.function.name, text.startsWith("Error: "), text.replace(/^Error: /, ""))];
    const response = role === "user" ? tryParseJson(text) : undefined;
    if (!isObject(response) || !response.commandName) return [];
    return [
      toolResult(String(response.commandName), response.isError === true, asText(response.commandResponse ?? "")),
    ];
  });
  return { message: opening.replace(CLOCK, ""), today, offset, results };
}

export const resultOf = (turn: Turn, name: string): ToolResult | undefined =>
  turn.results.findLast((result) => result.name === name);

export const rowsOf = ({ data }: ToolResult): JsonObject[] => (Array.isArray(data) ? data.filter(isObject) : []);

/** Says in a sentence why a call failed, taking the API's own message where there is one. */
export function apology({ name, text }: ToolResult): Reply {
  const cause = text.match(/"message":"([^"]*)"/)?.[1] ?? text;
  return { why: `${name} failed, so I must not claim success.`, answer: `That did not work. ${cause}` };
}
