import { isObject } from "../../core/json/json";
import type { Delta } from "../../core/run/events";
import type { Snapshot } from "../../core/run/snapshot";
import { BUILT_IN } from "../../core/tools/tool-rules";
import { CALL_MARKUP } from "./calls-in-text";
import { tryParseModelJson } from "./model-json";

/** A reply is read anew at each token. The rest of one that is longer than this comes all at once. */
const STREAMED_LENGTH = 50_000;

const UP_TO_ANSWER = /^\s*(?:```\w*\s*)?(\{.*?"(answer|question)"\s*:\s*")((?:[^"\\]|\\u[\da-fA-F]{4}|\\[^u])*)/s;

const COMMAND_WITH: Record<string, string> = { answer: BUILT_IN.finish, question: BUILT_IN.askUser };

/**
 * What a reply in the command protocol has said to the user so far. It is nothing unless all that went before makes
 * the text the body of Finish or AskUser: thoughts, a tool's input and a quoted example can have an "answer" too.
 */
function inCommand(reply: string): string {
  const [, before, field = "", written] = UP_TO_ANSWER.exec(reply) ?? [];
  const closed = before && tryParseModelJson(`${before}${written}"}}}`);
  if (!isObject(closed) || Object.keys(closed).join() !== "thoughts,command") return "";
  const { name, body } = isObject(closed.command) ? closed.command : {};
  const text = name === COMMAND_WITH[field] && isObject(body) && body[field];
  return typeof text === "string" ? text : "";
}

/** Such a reply may turn out to be thinking, or a call that was written as text. */
const MAY_NOT_BE_PROSE = /^\s*([<{`]|\[\s*([{A-Z]|$)|$)/;
const MAY_BECOME_MARKUP = /(<[a-z_|]{0,12}|\[[A-Z_]{0,10})$/;

/** The part of a native reply's text that is for the user. */
export function inNativeText(reply: string): string {
  if (MAY_NOT_BE_PROSE.test(reply)) return "";
  const [prose = ""] = reply.split(CALL_MARKUP, 1);
  return prose.replace(MAY_BECOME_MARKUP, "");
}

function readerFor({ protocol, promptVersion, outputSchema, tools }: Snapshot) {
  // An answer that does not fit its schema is sent back for repair.
  if (outputSchema) return undefined;
  if (protocol === "command") return inCommand;
  // The first prompt asked for the reason beside each call, and visitors are promised no thoughts.
  return promptVersion === 1 && tools.length > 0 ? undefined : inNativeText;
}

/**
 * Returns a function that takes a run's deltas in order, and gives what the reply being written has said to the user
 * so far. There is none for an agent whose answer is known only once it is whole.
 */
export function answerReader(snapshot: Snapshot): ((delta: Delta) => string) | undefined {
  const read = readerFor(snapshot);
  if (!read) return undefined;
  let reply = { step: -1, attempt: -1, text: "", answer: "" };
  return ({ step, attempt, text = "" }) => {
    if (step !== reply.step || attempt !== reply.attempt) reply = { step, attempt, text: "", answer: "" };
    reply.text += text;
    // Half of a surrogate pair would not survive in every client.
    if (reply.text.length <= STREAMED_LENGTH) reply.answer = read(reply.text).replace(/[\ud800-\udbff]$/, "");
    return reply.answer;
  };
}
