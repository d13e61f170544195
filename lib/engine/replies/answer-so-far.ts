import { isObject } from "../../core/json/json";
import type { Delta } from "../../core/run/events";
import type { Snapshot } from "../../core/run/snapshot";
import { BUILT_IN } from "../../core/tools/tool-rules";
import { CALL_MARKUP } from "./calls-in-text";
import { tryParseModelJson } from "./model-json";

/** The whole reply is parsed again at each token, so streaming stops at this length. The rest arrives at the end. */
const MAX_STREAMED_LENGTH = 50_000;

const UP_TO_ANSWER = /^\s*(?:```\w*\s*)?(\{.*?"(answer|question)"\s*:\s*")((?:[^"\\]|\\u[\da-fA-F]{4}|\\[^u])*)/s;

const COMMAND_BY_FIELD: Record<string, string> = { answer: BUILT_IN.finish, question: BUILT_IN.askUser };

/**
 * The text for the user in a partial reply of the command protocol. Thoughts, a tool's input or a quoted example can
 * have an "answer" field too, so the reply is closed and parsed to check that the field belongs to Finish or AskUser.
 */
function answerInCommand(reply: string): string {
  const [, before, field = "", written] = UP_TO_ANSWER.exec(reply) ?? [];
  const closed = before && tryParseModelJson(`${before}${written}"}}}`);
  if (!isObject(closed) || Object.keys(closed).join() !== "thoughts,command") return "";
  const { name, body } = isObject(closed.command) ? closed.command : {};
  const text = name === COMMAND_BY_FIELD[field] && isObject(body) && body[field];
  return typeof text === "string" ? text : "";
}

/** A reply that begins like this may turn out to be reasoning, or a tool call that was written as text. */
const MAY_NOT_BE_PROSE = /^\s*([<{`]|\[\s*([{A-Z]|$)|$)/;
const MAY_BECOME_MARKUP = /(<[a-z_|]{0,12}|\[[A-Z_]{0,10})$/;

/** The part of a native reply's text that is for the user. */
export function answerInNativeText(reply: string): string {
  if (MAY_NOT_BE_PROSE.test(reply)) return "";
  const [prose = ""] = reply.split(CALL_MARKUP, 1);
  return prose.replace(MAY_BECOME_MARKUP, "");
}

function readerFor({ protocol, promptVersion, outputSchema, tools }: Snapshot) {
  // An answer that does not fit its schema is sent back for repair.
  if (outputSchema) return undefined;
  if (protocol === "command") return answerInCommand;
  // Prompt version 1 asked the model to explain each call in its text, and visitors must not see such thoughts.
  return promptVersion === 1 && tools.length > 0 ? undefined : answerInNativeText;
}

/**
 * Returns a function that takes a run's deltas in order, and returns the current reply's text for the user so far.
 * Returns undefined if the agent's answer cannot be shown before it is complete.
 */
export function answerReader(snapshot: Snapshot): ((delta: Delta) => string) | undefined {
  const read = readerFor(snapshot);
  if (!read) return undefined;
  let reply = { step: -1, attempt: -1, text: "", answer: "" };
  return ({ step, attempt, text = "" }) => {
    if (step !== reply.step || attempt !== reply.attempt) reply = { step, attempt, text: "", answer: "" };
    reply.text += text;
    // Some clients corrupt half of a surrogate pair, so it is held back until the other half arrives.
    if (reply.text.length <= MAX_STREAMED_LENGTH) reply.answer = read(reply.text).replace(/[\ud800-\udbff]$/, "");
    return reply.answer;
  };
}
