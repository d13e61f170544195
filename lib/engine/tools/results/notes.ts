import { stringifyJson, tryParseJson } from "../../../core/json/json";
import type { Cut } from "./fit-json";
import { SHORT_TEXT } from "./long-text";

const CUTS_TOLD = 4;

/** A result's text, and whether that is JSON. */
export type Content = { text: string; isJson: boolean };

/** A long text is judged by its ends, since parsing it would hold up the server. */
export function contentOf(text: string): Content {
  if (text.length <= SHORT_TEXT) return { text, isJson: tryParseJson(text) !== undefined };
  const trimmed = text.trim();
  return { text, isJson: ["{}", "[]"].includes(`${trimmed.at(0)}${trimmed.at(-1)}`) };
}

/**
 * Puts a note where it is read first, and where JSON stays valid: as an object's first field, or beside a list. The text
 * is not parsed and written again, so the data stays exactly as it came.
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
  const told = cuts
    .slice(0, CUTS_TOLD)
    .map(
      ({ path, unit, total, shown }) =>
        `${path || "The result"} has ${total} ${unit} in all, and only the first ${shown} are shown.`,
    );
  if (cuts.length > CUTS_TOLD) told.push(`${cuts.length - CUTS_TOLD} more parts are shortened.`);
  return told.join(" ");
}

/** Notes count toward a result's limit, unless that is so low that they would crowd out the data. */
export const roomForData = (limit: number): number => Math.max(limit - 700, Math.min(limit, 700));
