import { unescape as decode } from "node:querystring";
import { isCredential } from "../../core/credential-names";
import type { ActionOf } from "../../core/definitions/actions";
import type { ApiKey, Connection } from "../../core/definitions/connection";
import { FORM_TYPE, isJsonType } from "../../core/http-words";
import { asText, isObject, type Json, type JsonObject, tryParseJson } from "../../core/json";
import { invalid } from "../../core/refusal";
import { uniqueName } from "../../core/unique-name";
import { nameOfRequest, nounsOf } from "../http-names";
import { nameInputs, type Slot } from "../inputs";
import { connectionFor } from "./credentials";
import { type CurlRequest, parseCurl } from "./parse";

/** A value in the command. One without `value` is a placeholder or a secret, and so cannot stay as it is. */
export type Value = Slot & { value?: Json; suggested: boolean; segment?: number };

export type Command = {
  name: string;
  connection: Connection;
  method: ActionOf<"http">["method"];
  segments: string[];
  bodyType: string;
  values: Map<string, Value>;
};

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

function pathValues(segments: string[]): Value[] {
  const names: string[] = [];
  return segments.flatMap((segment, i) => {
    const text = decode(segment);
    if (text === "") return [];
    const placeholder = text.match(PLACEHOLDER)?.[1];
    const before = (nounsOf(segments[i - 1] ?? "")[0] ?? "").replace(/ies$/, "y").replace(/(?<!s)s$/, "");
    const isId = before !== "" && ID.test(text);
    // Only ids are likely to vary, and a last segment that follows a noun or holds a digit.
    if (!placeholder && !isId && (i < segments.length - 1 || (before === "" && !/\d/.test(text)) || ID.test(before)))
      return [];
    const name = uniqueName(placeholder ?? (isId ? `${before}_id` : before || "id"), (other) => names.includes(other));
    names.push(name);
    return {
      ...valueAt("path", name, text),
      segment: i,
      suggested: isId || !!placeholder,
      ...(placeholder && { value: undefined }),
    };
  });
}

function pairValues(place: Slot["in"], pairs: Iterable<[string, string]>): Value[] {
  const byName = new Map<string, string[]>();
  for (const [name, value] of pairs) byName.set(name, [...(byName.get(name) ?? []), value]);
  return [...byName].map(([name, all]) => valueAt(place, name, all.length === 1 ? (all[0] as string) : all));
}

const leavesOf = (object: JsonObject, within: string[] = []): Value[] =>
  Object.entries(object).flatMap(([name, value]) =>
    isObject(value) && Object.keys(value).length > 0
      ? leavesOf(value, [...within, name])
      : valueAt("body", name, value, within),
  );

function bodyIn({ body }: CurlRequest): { bodyType: string; values: Value[] } {
  if (!body) return { bodyType: "none", values: [] };
  if ("fields" in body) return { bodyType: body.type, values: pairValues("body", body.fields) };
  const { type, text } = body;
  const isForm = type.startsWith(FORM_TYPE);
  // Examples often send JSON without saying so.
  const json = isJsonType(type) || (isForm && /^\s*[[{]/.test(text)) ? tryParseJson(text) : undefined;
  if (json !== undefined) {
    const values = isObject(json) ? leavesOf(json) : [valueAt("whole-body", "body", json)];
    return { bodyType: isForm ? "application/json" : type, values };
  }
  if (isJsonType(type))
    throw invalid("The command's body is not valid JSON. Put real values in place of any placeholders.");
  if (type.startsWith("multipart/")) throw invalid("The command has a raw multipart body. Give its fields with -F.");
  if (isForm && /^$|=/.test(text)) return { bodyType: type, values: pairValues("body", new URLSearchParams(text)) };
  return { bodyType: type, values: [valueAt("whole-body", "body", text)] };
}

/** Splits a command into its connection, with every credential, and the values that are left. */
export function readCurl(text: string): Command {
  const request = parseCurl(text);
  const { url, method, login } = request;
  const segments = url.pathname.split("/");
  const { bodyType, values: inBody } = bodyIn(request);
  const headers = request.headers.filter(([name]) => !NOISE.test(name));
  const all = [...pairValues("query", url.searchParams), ...inBody, ...pairValues("header", headers)];

  const secrets = all.filter(
    ({ in: place, name, value }) => isCredential(place, name) && typeof [value].flat()[0] === "string",
  );
  const movable = secrets.filter(({ within, name }) => !within?.length && /^[\w.-]+$/.test(name));
  const keys = movable.map(
    ({ in: place, name, value = "" }) => ({ in: place, name, key: [value].flat().map(asText).join("; ") }) as ApiKey,
  );
  const left = all
    .filter((value) => !movable.includes(value))
    .map((value) => (secrets.includes(value) ? { ...value, value: undefined } : value));
  const inPath = pathValues(segments);
  const general = segments.map((segment, i) =>
    inPath.some((value) => value.segment === i && value.suggested) ? "" : segment,
  );
  return {
    name: nameOfRequest(method, decode(general.join("/"))),
    connection: connectionFor(url.origin, login, keys),
    method,
    segments,
    bodyType,
    values: nameInputs([...inPath, ...left]),
  };
}
