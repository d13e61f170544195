import { messageOf } from "../core/refusal";
import { oneLine } from "../core/terminal-text";

const MESSAGE_LENGTH = 500;

const ADDRESS = /\b([a-z][a-z\d+]{1,15}:\/\/)(?:[^\s/]*@)?([^\s/?#]*)\S*/gi;

/** What may be logged of an error. Libraries hang whole requests on theirs, and quote data in their messages. */
export function describeError(error: unknown) {
  const { name, code, stack = "" } = Object(error) as NodeJS.ErrnoException;
  const unquoted = error instanceof SyntaxError ? error.message.replace(/".*"/s, "…") : messageOf(error);
  // Prisma shows the query with its values, and gives the cause on the last line.
  const cause = unquoted.trim().split("\n").at(-1) ?? "";
  return {
    type: name,
    code,
    message: cause.slice(0, MESSAGE_LENGTH).replace(ADDRESS, "$1$2"),
    stack: stack.replace(messageOf(error), "").match(/(?<=^ {4})at .*/gm) ?? undefined,
  };
}

/** A JSON line as a person at a terminal wants it. */
export function readable(line: string): string {
  const { time, level, msg, pid, hostname, err: { stack = [], ...err } = {}, ...fields } = JSON.parse(line);
  const pairs = Object.entries({ ...fields, ...err }).map(
    ([key, value]) => `${key}=${typeof value === "string" && /^\S+$/.test(value) ? value : JSON.stringify(value)}`,
  );
  const head = [new Date(time).toTimeString().slice(0, 8), level.toUpperCase(), msg, ...pairs].join(" ");
  return `${[head, ...stack].map(oneLine).join("\n    ")}\n`;
}
