// A server that does not know a model's way of calling tools passes the call on as text.

import { isObject, type Json, type JsonObject } from "../../core/json/json";
import type { Command } from "../../core/run/events";
import { tryParseModelJson, withoutFence } from "./model-json";

/** How the models of Qwen, Hermes, Mistral and Llama begin a call. */
export const CALL_MARKUP = /<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|<function=/;

const AROUND_JSON = /<\/?tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>/;

const INPUT_KEYS = ["body", "arguments", "parameters", "args", "input"];

/** The command in `{ name, body }`, also where the input stands under another usual word. */
export function commandIn({ name, ...rest }: JsonObject): Command | undefined {
  const keys = Object.keys(rest);
  const [key, another] = "body" in rest ? ["body"] : keys.filter((each) => each !== "type" && each !== "id");
  // Running with no input would ignore whatever the model put under an unknown word.
  if (typeof name !== "string" || another || (key ? !INPUT_KEYS.includes(key) : keys.length > 0)) return undefined;
  return { name, body: (key ? rest[key] : undefined) ?? {} };
}

/** Markup that is shown as code is an example. */
export const hasCallMarkup = (text: string): boolean => CALL_MARKUP.test(text.replace(/```.*?```|`[^`\n]*`/gs, ""));

/**
 * The calls of a text that consists of nothing else. Without markup, JSON counts as a call only if it names a tool, or
 * has `arguments`, since an answer can have a `name` too.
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
