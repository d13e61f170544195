import { stringifyJson, tryParseJson } from "../../../core/json/json";
import type { Cut } from "./fit-json";
import { SHORT_TEXT } from "./long-text";

const MAX_CUTS_DESCRIBED = 4;

/** A result's text, and whether that is JSON. */
export type Content = { text: string; isJson: boolean };

/** A long text is judged by its first and last character, because parsing it would block the server. */
export function contentOf(text: string): Content {
  if (text.length <= SHORT_TEXT) return { text, isJson: tryParseJson(text) !== undefined };
  const trimmed = text.trim();
  return { text, isJson: ["{}", "[]"].includes(`${trimmed.at(0)}${trimmed.at(-1)}`) };
}

/**
 * Adds a note at the start, and keeps JSON valid: the note becomes an object's first field, or a list is wrapped in an
 * object. The text is not parsed and written again, so the data stays exactly the same.
 */
export function withNote({ text, isJson }: Content, name: string, note: string): string {
  if (!isJson) return `[${note}]\n${text}`;
  const json = text.trim();
  let key = `"_${name}"`;
  while (json.includes(key)) key = `"_${key.slice(1)}`;
  const field = `${key}:${stringifyJson(note)}`;
  if (!json.startsWith("{")) return `{${field},"${json.startsWith("[") ? "rows" : "value"}":${json}}`;
  return /^\{\s*\}$/.test(json) ? `{${field}}` : `{${field},${json.slice(1)}`;
}

export function describeCuts(cuts: Cut[]): string {
  const sentences = cuts
    .slice(0, MAX_CUTS_DESCRIBED)
    .map(
      ({ path, unit, total, shown }) =>
        `${path || "The result"} has ${total} ${unit} in all, and only the first ${shown} are shown.`,
    );
  if (cuts.length > MAX_CUTS_DESCRIBED) sentences.push(`${cuts.length - MAX_CUTS_DESCRIBED} more parts are shortened.`);
  return sentences.join(" ");
}

/** Notes count toward a result's limit, unless the limit is so low that too little room would remain for the data. */
export const roomForData = (limit: number): number => Math.max(limit - 700, Math.min(limit, 700));
