import { unescape as decode } from "node:querystring";
import { invalid } from "../../../core/errors";
import { isObject, type Json, type JsonObject, tryParseJson } from "../../../core/json/json";
import { uniqueName } from "../../../core/text/unique-name";
import { FORM_TYPE, isJsonType } from "../../../core/tools/http";
import { secretSegments } from "../../../core/tools/likely-secrets";
import { nounsOf } from "../candidate";
import type { Slot } from "../inputs";
import type { Part } from "./multipart";
import type { CurlRequest } from "./parse";

/** A value in the command. If `value` is absent, the command has a placeholder there, which something must fill. */
export type Value = Slot & {
  value?: Json;
  /** The model is likely to fill it. */
  suggested: boolean;
  /** Its index among the address's segments. */
  segment?: number;
  /** It is a fixed word of the path, such as `orders`, and is unlikely to vary. */
  wording?: boolean;
  /** It looks like a secret. */
  suspect?: boolean;
  /** It is treated as a secret: as the user marked it, or by default if it is `suspect`. */
  secret?: boolean;
  /** It has become part of the connection's authentication. */
  credential?: boolean;
};

/** A segment of the path, or a query parameter without a value. `lead` is the /, ? or & before it. */
export type Segment = { lead: string; text: string };

const ID = /^(\d+|[\da-f-]{16,}|[a-z]{1,8}[_-](?=\w*\d)\w+)$/i;
const PLACEHOLDER = /^(?::|\$\{?|\{\{?|<)([\w-]+)[}>]*$/;

function schemaOf(value: Json): JsonObject {
  if (Array.isArray(value)) return { type: "array", items: value.length > 0 ? schemaOf(value[0] as Json) : {} };
  if (value === null) return {};
  if (!isObject(value)) return { type: typeof value === "bigint" ? "integer" : typeof value };
  const properties = Object.entries(value).map(([key, item]) => [key, schemaOf(item)]);
  return { type: "object", ...(properties.length > 0 && { properties: Object.fromEntries(properties) }) };
}

const valueAt = (place: Slot["in"], name: string, value: Json, within?: string[]): Value => ({
  in: place,
  name,
  within,
  value,
  schema: schemaOf(value),
  required: true,
  suggested: place !== "header",
});

export function pathValues(segments: Segment[]): Value[] {
  const names = new Set<string>();
  const texts = segments.map(({ text }) => decode(text));
  const suspects = secretSegments(texts);
  const last = segments.findLastIndex(({ lead }) => lead === "/");
  return texts.flatMap((text, i): Value | [] => {
    if (text === "") return [];
    const placeholder = text.match(PLACEHOLDER)?.[1];
    const noun = suspects[i - 1] ? "" : (nounsOf(texts[i - 1] ?? "")[0] ?? "");
    const before = noun.replace(/ies$/, "y").replace(/(?<!s)s$/, "");
    const isId = i <= last && before !== "" && ID.test(text);
    // Only ids are likely to vary, and a last segment that follows a noun or holds a digit.
    const mayVary = i === last && (before !== "" || /\d/.test(text)) && !ID.test(before);
    const suspect = suspects[i];
    const wording = !placeholder && !isId && !mayVary && !suspect;
    const wanted = placeholder ?? (isId ? `${before}_id` : suspect ? "path_secret" : before || "id");
    const name = uniqueName(wording ? `segment_${i + 1}` : wanted, (other) => names.has(other));
    names.add(name);
    return {
      ...valueAt("path", name, text),
      segment: i,
      suggested: isId || !!placeholder,
      wording,
      suspect,
      ...(placeholder && { value: undefined }),
    };
  });
}

export function pairValues(place: Slot["in"], pairs: Iterable<[string, string]>): Value[] {
  const byName = new Map<string, { name: string; all: string[] }>();
  for (const [name, value] of pairs) {
    const key = place === "header" ? name.toLowerCase() : name;
    const entry = byName.get(key) ?? { name, all: [] };
    entry.all.push(value);
    byName.set(key, entry);
  }
  return [...byName.values()].map(({ name, all }) => valueAt(place, name, all.length === 1 ? (all[0] as string) : all));
}

function partValues(parts: Part[]): Value[] {
  const first = new Map(parts.toReversed().map((part) => [part.name, part]));
  const odd = parts.find(({ name, contentType, filename }) => {
    const other = first.get(name);
    return contentType !== other?.contentType || filename !== other?.filename;
  });
  if (odd) throw invalid(`The command sends ${odd.name} with several types or file names, which a tool cannot do.`);
  const pairs = parts.map(({ name, text }): [string, string] => [name, text]);
  return pairValues("body", pairs).map((value) => {
    const { contentType, filename } = first.get(value.name) ?? {};
    return { ...value, contentType, filename };
  });
}

const leavesOf = (object: JsonObject, within: string[] = []): Value[] =>
  Object.entries(object).flatMap(([name, value]) =>
    isObject(value) && Object.keys(value).length > 0
      ? leavesOf(value, [...within, name])
      : valueAt("body", name, value, within),
  );

const isFormField = (piece: string) => /^$|^[^=<>"{]+=/.test(piece);

export function bodyIn({ body }: CurlRequest): { bodyType: string; values: Value[] } {
  if (!body) return { bodyType: "none", values: [] };
  if ("parts" in body) return { bodyType: body.type, values: partValues(body.parts) };
  const { type: declared, text } = body;
  // Examples often send JSON with no content type, and word processors turn its quotes into curly ones.
  const mayBeJson = declared ? isJsonType(declared) : /^\s*[[{]/.test(text);
  const json = mayBeJson ? (tryParseJson(text) ?? tryParseJson(text.replace(/[“”]/g, '"'))) : undefined;
  if (json !== undefined) {
    const values = isObject(json) ? leavesOf(json) : [valueAt("whole-body", "body", json)];
    return { bodyType: declared ?? "application/json", values };
  }
  const type = declared ?? FORM_TYPE;
  if (isJsonType(type))
    throw invalid("The command's body is not valid JSON. Put real values in place of any placeholders.");
  if (type.startsWith(FORM_TYPE) && text.split("&").every(isFormField))
    return { bodyType: type, values: pairValues("body", new URLSearchParams(text)) };
  return { bodyType: type, values: [valueAt("whole-body", "body", text)] };
}
