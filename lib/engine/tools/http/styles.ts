import type { Placement } from "../../../core/definitions/actions";
import { asText, isObject, type Json, stringifyJson } from "../../../core/json/json";

// OpenAPI's ways of writing lists and objects. Values are escaped, and the delimiters between them are not.

type Escape = (value: Json) => string;
export type Pair = [name: string, value: string];

export const percentEncoded: Escape = (value) => encodeURIComponent(asText(value).toWellFormed());

const DELIMITERS: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

const present = (value: object) => Object.entries(value).filter(([, item]) => item !== null) as [string, Json][];

const itemsOf = (value: Json): Json[] => (isObject(value) ? present(value).flat(1) : [value].flat());

function bracketed(name: string, value: Json): [string, Json][] {
  if (typeof value !== "object" || value === null) return [[name, value]];
  return present(value).flatMap(([key, item]) => bracketed(`${name}[${key}]`, item));
}

/** For a query, a cookie or a form. */
export function pairsOf(name: string, value: Json, placement: Placement, write: Escape): Pair[] {
  const { style = "form", explode = style === "form" } = placement;
  const pair = ([key, item]: [string, Json]): Pair => [write(key), write(item)];
  if (style === "json") return [pair([name, stringifyJson(value)])];
  if (style === "deepObject") return bracketed(name, value).map(pair);
  if (explode) return isObject(value) ? present(value).map(pair) : itemsOf(value).map((item) => pair([name, item]));
  const delimiter = DELIMITERS[style];
  const items = itemsOf(value).map(write);
  return items.length > 0 ? [[write(name), items.join(delimiter ? write(delimiter) : ",")]] : [];
}

/** For a path or a header. */
export function textOf(name: string, value: Json, { style, explode }: Placement, write: Escape): string {
  if (style === "json") return write(stringifyJson(value));
  if (style === "matrix") {
    const pairs = pairsOf(name, value, { in: "path", explode: explode ?? false }, write);
    return pairs.map((pair) => `;${pair.join("=")}`).join("");
  }
  const parts =
    explode && isObject(value) ? present(value).map((pair) => pair.map(write).join("=")) : itemsOf(value).map(write);
  return style === "label" ? `.${parts.join(explode ? "." : ",")}` : parts.join(",");
}

export const joinPairs = (pairs: Pair[], separator = "&"): string =>
  pairs.map((pair) => pair.join("=")).join(separator);
