import type { Tool } from "../../core/definitions/tool";
import { slugOf } from "../../core/text/unique-name";
import { PATH_PLACEHOLDER } from "../../core/tools/tool-rules";

/** A tool that an import could create. Its action names no connection yet. */
export type ToolCandidate = {
  /** What identifies it in the source, such as `GET /pets/{id}`. */
  operation: string;
  name: string;
  tool: Tool;
  /** Set if the operation has a different server from the rest of the source. */
  server?: string;
};

export type Skipped = { operation: string; reason: string };

/** Every operation of a source, either as a candidate or as skipped. */
export type ImportContents = { title: string; candidates: ToolCandidate[]; skipped: Skipped[] };

const MAX_NAME_LENGTH = 64;
const ROOM_FOR_SUFFIX = 4;
const MAX_DESCRIPTION_LENGTH = 50_000;

/** A name that reads well in a prompt, and that providers take unchanged. */
export function toolNameFrom(text: string): string {
  const name = /^[\w-]+$/.test(text) ? text : slugOf(text) || "tool";
  return name.length > MAX_NAME_LENGTH ? slugOf(name.slice(0, MAX_NAME_LENGTH - ROOM_FOR_SUFFIX)) : name;
}

export const descriptionFrom = (text: string): string => text.trim().slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed();

/** The words of a path that say what it is about. */
export const nounsOf = (path: string): string[] =>
  path
    .replace(/\?.*/, "")
    .replace(PATH_PLACEHOLDER, "")
    .split("/")
    .map(slugOf)
    .filter((segment) => !/^(|api|v?\d[\d_]*)$/i.test(segment));

/** A name for a request that was given none: `GET /api/v1/pets/{id}` is `get_pets_by_id`. */
export function nameOfRequest(method: string, path: string): string {
  const last = path.match(/\{([^{}]+)\}\/?$/)?.[1];
  return toolNameFrom([method.toLowerCase(), ...nounsOf(path), ...(last ? ["by", last] : [])].join("_"));
}
