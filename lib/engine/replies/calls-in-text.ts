// A server that does not recognize a model's tool call syntax returns the call as text.

import { isObject, type Json, type JsonObject } from "../../core/json/json";
import type { Command } from "../../core/run/events";
import { tryParseModelJson, withoutFence } from "./model-json";

/** How the models of Qwen, Hermes, Mistral and Llama begin a call. */
export const CALL_MARKUP = /<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|<function=/;

const AROUND_JSON = /<\/?tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>/;

const INPUT_KEYS = ["body", "arguments", "parameters", "args", "input"];

/** Reads a command from `{ name, body }`. The input may also be under another usual key, such as `arguments`. */
export function commandIn({ name, ...rest }: JsonObject): Command | undefined {
  const keys = Object.keys(rest);
  const [key, another] = "body" in rest ? ["body"] : keys.filter((each) => each !== "type" && each !== "id");
  // Reject an unknown key. Running the tool with no input would ignore what the model put there.
  if (typeof name !== "string" || another || (key ? !INPUT_KEYS.includes(key) : keys.length > 0)) return undefined;
  return { name, body: (key ? rest[key] : undefined) ?? {} };
}

/** Markup inside a code span or block is an example, not a call. */
export const hasCallMarkup = (text: string): boolean => CALL_MARKUP.test(text.replace(/```.*?```|`[^`\n]*`/gs, ""));

/**
 * Parses a text that consists only of calls. Without markup, JSON counts as a call only if it names a tool or has
 * `arguments`, because an answer can have a `name` too.
 */
export function callsInText(text: string, isTool: (name: string) => boolean): Command[] | undefined {
  const marked = hasCallMarkup(text);
  const values = withoutFence(text)
    .split(AROUND_JSON)
    .filter((part) => part.trim())
    .flatMap((part) => tryParseModelJson(part) ?? null);
  const callIn = (value: Json) => {
    const call = isObject(value) && (isObject(value.function) ? value.function : value);
    const command = call && commandIn(call);
    const hasInput = call && Object.keys(call).length > 1;
    return command && (marked || "arguments" in call || (hasInput && isTool(command.name))) ? [command] : [];
  };
  const calls = values.flatMap(callIn);
  return calls.length > 0 && calls.length === values.length ? calls : undefined;
}
