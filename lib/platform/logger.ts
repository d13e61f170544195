import { pino } from "pino";
import { messageOf } from "../core/errors";
import { oneLine } from "../core/text/terminal-text";

const MESSAGE_LENGTH = 500;

const ADDRESS = /\b([a-z][a-z\d+]{1,15}:\/\/)(?:[^\s/]*@)?([^\s/?#]*)\S*/gi;

/**
 * The parts of an error that are safe to log. Libraries attach whole requests to errors, and quote data in messages.
 */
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

/** Formats a JSON log line for a person at a terminal. */
export function readable(line: string): string {
  const { time, level, msg, pid, hostname, err: { stack = [], ...err } = {}, ...fields } = JSON.parse(line);
  const pairs = Object.entries({ ...fields, ...err }).map(
    ([key, value]) => `${key}=${typeof value === "string" && /^\S+$/.test(value) ? value : JSON.stringify(value)}`,
  );
  const head = [new Date(time).toTimeString().slice(0, 8), level.toUpperCase(), msg, ...pairs].join(" ");
  return `${[head, ...stack].map(oneLine).join("\n    ")}\n`;
}

export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

/** Lines are dropped once this much is unread, so that a stalled reader cannot block runs or fill the memory. */
const MAX_UNREAD_BYTES = 2 ** 20;

export const wantedLevel = (): string => process.env.REINS_LOG_LEVEL?.trim().toLowerCase() || "info";

let dropped = 0;

export const droppedLines = (): number => dropped;

const { stderr } = process;

// A closed pipe or a full disk must not stop the server.
stderr.on("error", () => dropped++);

function write(line: string): void {
  if (stderr.writableLength > MAX_UNREAD_BYTES) dropped++;
  else stderr.write(stderr.isTTY ? readable(line) : line);
}

export const logger = pino(
  {
    level: LOG_LEVELS.includes(wantedLevel()) ? wantedLevel() : "info",
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: describeError },
  },
  { write },
);
