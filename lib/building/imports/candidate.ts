import type { Tool } from "../../core/definitions/tool";
import { slugOf } from "../../core/text/unique-name";

/** A tool that a source offers. Its action names no connection yet. */
export type ToolCandidate = {
  /** What identifies it in the source, such as `GET /pets/{id}`. */
  operation: string;
  name: string;
  tool: Tool;
  /** Set if it is served somewhere else than the rest. */
  server?: string;
};

export type Skipped = { operation: string; reason: string };

/** Everything in a source, each either offered or skipped. */
export type ImportContents = { title: string; offers: ToolCandidate[]; skipped: Skipped[] };

const MAX_NAME_LENGTH = 64;
const ROOM_FOR_SUFFIX = 4;
const MAX_DESCRIPTION_LENGTH = 50_000;

/** A name that reads well in a prompt, and that providers take unchanged. */
export function toolNameFrom(text: string): string {
  const name = /^[\w-]+$/.test(text) ? text : slugOf(text) || "tool";
  return name.length > MAX_NAME_LENGTH ? slugOf(name.slice(0, MAX_NAME_LENGTH - ROOM_FOR_SUFFIX)) : name;
}

export const descriptionFrom = (text: string): string => text.trim().slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed();
