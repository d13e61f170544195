import {
  isObject,
  type Json,
  type JsonObject,
  nestsDeeperThan,
  stringifyJson,
  tryParseJson,
} from "../../../core/json/json";
import { LIMITS } from "../../../core/limits";

/** A list, text or object of which only the beginning was kept. `path` is a JSON Pointer. */
export type Cut = { path: string; unit: "rows" | "characters" | "fields"; total: number; shown: number };

/** An object is shortened by dropping fields once each of its large ones would get less than this. */
const SMALLEST_SHARE = 200;
/**
 * An object with more fields than this is treated as a list of records, and keeps its first fields whole. The exception
 * is an object with a field that is too long by itself.
 */
const MANY_FIELDS = 100;

export const pathTo = (path: string, key: string | number): string =>
  `${path}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** Parses a result that is a JSON list or object. Any other result stays text. */
export function parseResult(text: string): Json {
  const value = tryParseJson(text);
  return typeof value === "object" && value !== null && !nestsDeeperThan(value, LIMITS.jsonDepth) ? value : text;
}

/** A value's length as JSON. Measuring stops soon after `most`, so that a huge value costs no more than a large one. */
export function lengthOf(value: Json, most: number): number {
  if (typeof value === "string" && value.length > most) return value.length;
  if (typeof value !== "object" || value === null) return stringifyJson(value).length;
  let length = 1;
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    length += (typeof key === "string" ? keyLength(key) : 1) + lengthOf(item, most - length);
    if (length > most) break;
  }
  return Math.max(length, 2);
}

/** A key's length, with its quotes, colon and comma. */
const keyLength = (key: string) => stringifyJson(key).length + 2;

/** The beginning of a text, up to the end of a line if one is near, and never to the middle of a character. */
export function beginningOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const part = text.slice(0, Math.max(length, 0)).replace(/[\ud800-\udbff]$/, "");
  const lineEnd = part.lastIndexOf("\n") + 1;
  return lineEnd > length * 0.8 ? part.slice(0, lineEnd) : part;
}

/** Makes a value about `room` characters long without changing its shape, and adds what it left out to `cuts`. */
export function fitJson(value: Json, room: number, path: string, cuts: Cut[]): Json {
  if (lengthOf(value, room) <= room) return value;
  if (typeof value === "string") return fitString(value, room, path, cuts);
  if (isObject(value)) return fitObject(value, room, path, cuts);
  if (!Array.isArray(value) || value.length === 0) return value;
  const inner: Cut[] = [];
  const rows = fitRows(value, room, (i) => pathTo(path, i), inner);
  if (rows.length < value.length) cuts.push({ path, unit: "rows", total: value.length, shown: rows.length });
  cuts.push(...inner);
  return rows;
}

/** The first rows, whole. Only a first row that is too long by itself is shortened. */
export function fitRows(rows: Iterable<Json>, room: number, pathOfRow: (i: number) => string, cuts: Cut[]): Json[] {
  const kept: Json[] = [];
  let left = room - 1;
  for (const row of rows) {
    left -= lengthOf(row, left) + 1;
    if (left < 0) return kept.length > 0 ? kept : [fitJson(row, room - 2, pathOfRow(0), cuts)];
    kept.push(row);
  }
  return kept;
}

function fitString(text: string, room: number, path: string, cuts: Cut[]): string {
  let part = beginningOf(text, room - 3);
  // Escapes make a text longer as JSON.
  while (part && stringifyJson(part).length >= room) part = beginningOf(part, Math.floor(part.length * 0.9));
  cuts.push({ path, unit: "characters", total: text.length, shown: part.length });
  return `${part}…`;
}

/** Short fields, such as cursors and totals, stay whole. The long fields share the remaining room. */
function fitObject(object: JsonObject, room: number, path: string, cuts: Cut[]): JsonObject {
  const fields = Object.entries(object).map(([key, value]) => ({
    key,
    value,
    length: keyLength(key) + lengthOf(value, room),
  }));
  const shortestFirst = fields.toSorted((a, b) => a.length - b.length);
  let left = room - 1;
  let share = 0;
  for (const [i, { length }] of shortestFirst.entries()) {
    share = Math.floor(left / (fields.length - i));
    if (length > share) break;
    left -= length;
  }
  const longest = shortestFirst.at(-1)?.length ?? 0;
  if (share >= Math.min(SMALLEST_SHARE, room / 4) && (fields.length <= MANY_FIELDS || longest > room))
    return Object.fromEntries(
      fields.map(({ key, value }) => [key, fitJson(value, share - keyLength(key), pathTo(path, key), cuts)]),
    );

  // Treat the object as a list, such as records keyed by id. Keep its few plain values, which may be cursors.
  const plain = fields.filter(({ value, length }) => typeof value !== "object" && length < room / 8);
  const kept = new Set(plain.reduce((sum, { length }) => sum + length, 0) < room / 2 ? plain : []);
  left = room - [...kept].reduce((sum, { length }) => sum + length, 1);
  let shown = 0;
  for (const field of fields) {
    if (!kept.has(field)) left -= field.length;
    if (left < 0) break;
    kept.add(field);
    shown++;
  }
  cuts.push({ path, unit: "fields", total: fields.length, shown });
  return Object.fromEntries(fields.filter((field) => kept.has(field)).map(({ key, value }) => [key, value]));
}
