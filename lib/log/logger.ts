import { pino } from "pino";
import { describeError, readable } from "./format";

export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

/** Lines past this are dropped, so that a reader who has stalled neither holds up runs nor fills the memory. */
const MAX_UNREAD_BYTES = 2 ** 20;

export const wantedLevel = (): string => process.env.REINS_LOG_LEVEL?.trim().toLowerCase() || "info";

let dropped = 0;

export const droppedLines = (): number => dropped;

const { stderr } = process;

// A closed pipe or a full disk is no reason to stop.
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
