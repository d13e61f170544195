import { isObject, tryParseJson } from "../core/json";
import { BUILT_IN } from "../core/tool-rules";

/** A reply is read anew at each token. The rest of one that is longer than this comes all at once. */
export const STREAMED_LENGTH = 50_000;

const UP_TO_ANSWER = /^\s*(?:```\w*\s*)?(\{.*?"(answer|question)"\s*:\s*")((?:[^"\\]|\\u[\da-fA-F]{4}|\\[^u])*)/s;

const COMMAND_WITH: Record<string, string> = { answer: BUILT_IN.finish, question: BUILT_IN.askUser };

/**
 * What a reply in the command protocol has said to the user so far. It is nothing unless all that went before makes
 * the text the body of Finish or AskUser: thoughts, a tool's input and a quoted example can have an "answer" too.
 */
export function answerSoFar(reply: string): string {
  const [, before, field = "", written] = UP_TO_ANSWER.exec(reply) ?? [];
  const closed = before && tryParseJson(`${before}${written}"}}}`);
  if (!isObject(closed) || Object.keys(closed).join() !== "thoughts,command") return "";
  const { name, body } = isObject(closed.command) ? closed.command : {};
  const text = name === COMMAND_WITH[field] && isObject(body) && body[field];
  return typeof text === "string" ? text : "";
}
