import { unescape as decode } from "node:querystring";
import type { ActionOf } from "../../../core/definitions/actions";
import type { ApiKey, Connection } from "../../../core/definitions/connection";
import { invalid } from "../../../core/errors";
import { asText, isObject, type Json, type JsonObject, tryParseJson } from "../../../core/json/json";
import { uniqueName } from "../../../core/text/unique-name";
import { FORM_TYPE, isJsonType } from "../../../core/tools/http";
import { secretSegments } from "../../../core/tools/likely-secrets";
import { nameOfRequest, nounsOf } from "../http-names";
import { nameInputs, type Slot } from "../inputs";
import { connectionFor } from "./credentials";
import type { Part } from "./multipart";
import { type CurlRequest, parseCurl } from "./parse";
import { fitsConnection, withSuspects } from "./suspects";

/** A value in the command. One without `value` is a placeholder, and so cannot stay as it is. */
export type Value = Slot & {
  value?: Json;
  /** The model is likely to fill it. */
  suggested: boolean;
  /** Its index among the address's segments. */
  segment?: number;
  /** It is a word of the address, which is unlikely to vary. */
  wording?: boolean;
  /** It looks like a secret. */
  suspect?: boolean;
  /** It is marked as a secret, or else `suspect`. */
  secret?: boolean;
  /** It has become part of the connection's authentication. */
  credential?: boolean;
};

export type Command = {
  name: string;
  connection: Connection;
  method: ActionOf<"http">["method"];
  /** The path, and the parameters without a value, each with the /, ? or & before it. */
  segments: { lead: string; text: string }[];
  bodyType: string;
  values: Map<string, Value>;
};

/** What a person said of the values, by input: whether each is secret, and which the model fills. */
export type Marks = { secret?: Record<string, boolean>; fill?: string[] };

/** What browsers add, and what Reins sets itself. */
const NOISE =
  /^(sec-.*|accept-(encoding|language)|content-(type|length)|host|connection|priority|pragma|cache-control|dnt|te|if-(none-match|modified-since)|upgrade-insecure-requests|idempotency-key)$/i;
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

function pathValues(segments: Command["segments"]): Value[] {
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

function pairValues(place: Slot["in"], pairs: Iterable<[string, string]>): Value[] {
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

function bodyIn({ body }: CurlRequest): { bodyType: string; values: Value[] } {
  if (!body) return { bodyType: "none", values: [] };
  if ("parts" in body) return { bodyType: body.type, values: partValues(body.parts) };
  const { type: declared, text } = body;
  // Examples often send JSON without saying so, and word processors curl its quotes.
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

/** Splits a command into its values, and a connection with the credentials among them. */
export async function readCurl({ command, secret: marks = {}, fill }: Marks & { command: string }): Promise<Command> {
  const request = await parseCurl(command);
  const { url, method, login } = request;
  const parameters = url.search.slice(1).split("&").filter(Boolean);
  const segments = [
    ...url.pathname
      .split("/")
      .slice(1)
      .map((text) => ({ lead: "/", text })),
    ...parameters.filter((text) => !text.includes("=")).map((text, i) => ({ lead: i === 0 ? "?" : "&", text })),
  ];
  const query = new URLSearchParams(parameters.filter((text) => text.includes("=")).join("&"));
  const { bodyType, values: inBody } = bodyIn(request);
  const headers = request.headers.filter(([name]) => !NOISE.test(name));
  const found = withSuspects(
    [...pathValues(segments), ...pairValues("query", query), ...inBody, ...pairValues("header", headers)],
    login,
  );

  // Where names clash, the values that are likely to become inputs keep theirs.
  const rank = (value: Value) => Number(Boolean(value.wording || (value.suspect && fitsConnection(value))));
  const values = nameInputs(found.toSorted((a, b) => rank(a) - rank(b)));
  for (const [input, value] of values) {
    const mark = Object.hasOwn(marks, input) ? marks[input] : undefined;
    value.secret = mark ?? (value.suspect && !fill?.includes(input));
    value.credential = value.secret && value.suspect && fitsConnection(value);
  }

  const keys = [...values.values()]
    .filter(({ credential }) => credential)
    .map(({ in: place, name, value = "" }) => ({ in: place, name, key: [value].flat().map(asText).join("; ") }));
  const varying = new Set(found.filter((one) => one.suggested || one.suspect || one.secret).map((one) => one.segment));
  const general = segments.map(({ lead, text }, i) => (varying.has(i) ? lead : lead + decode(text)));
  return {
    name: nameOfRequest(method, general.join("")),
    connection: connectionFor(url.origin, login, keys as ApiKey[]),
    method,
    segments,
    bodyType,
    values,
  };
}
