import type { ActionOf } from "../../../core/definitions/actions";
import { invalid } from "../../../core/errors";
import { asText, type JsonObject } from "../../../core/json/json";
import { usuallyHasBody } from "../../../core/tools/http";
import { PATH_PLACEHOLDER, placementOf } from "../../../core/tools/tool-rules";
import { bodyOf, type Field } from "./body";
import { joinPairs, pairsOf, percentEncoded, textOf } from "./styles";

export type HttpRequest = { method: string; url: URL; headers: Record<string, string>; body?: string };

function fillPath(template: string, fields: Field[]): string {
  const fill = (text: string) =>
    text.replace(PATH_PLACEHOLDER, (_, name: string) => {
      const field = fields.findLast((other) => other.name === name);
      const filled = field && textOf(name, field.value, field, percentEncoded);
      if (!filled) throw invalid(`${name} is part of the address, so it cannot be empty.`);
      return filled;
    });
  return template
    .split("/")
    .map((segment) => {
      const filled = fill(segment);
      // Encoding does not help here: URLs treat %2E%2E as "one level up" too.
      if (/^(\.|%2e){1,2}(\?|$)/i.test(filled)) throw invalid(`${segment} cannot be "." or "..".`);
      return filled;
    })
    .join("/");
}

function headerValue(field: Field): string {
  const text = textOf(field.name, field.value, field, asText);
  if (/[^\t\x20-\x7e\xa0-\xff]/.test(text))
    throw invalid(`${field.name} is sent as a header, which takes only one line of Latin text.`);
  return text;
}

/** Keeps only the last item for each key. */
function lastOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/**
 * Builds the HTTP request from the inputs. No value can change the host, leave its path segment, or override a `bound`
 * input or one of the connection's `keys`.
 */
export function requestFor(
  action: ActionOf<"http">,
  input: JsonObject,
  { baseUrl, bound, keys }: { baseUrl: string; bound: string[]; keys: Field[] },
): HttpRequest {
  const fieldOf = (key: string): Field => ({ name: key, ...placementOf(action, key), value: input[key] ?? null });
  const fixed = [...bound.map(fieldOf), ...keys];
  const open = Object.keys(input).filter((key) => !bound.includes(key));
  const fields = lastOfEach(
    [...open.map(fieldOf), ...fixed],
    (field) => `${field.in} ${field.within ?? ""} ${field.name}`,
  );
  const at = (place: Field["in"]) => fields.filter((field) => field.in === place && field.value !== null);
  const pairsAt = (place: Field["in"]) =>
    at(place).flatMap((field) => {
      const pairs = pairsOf(field.name, field.value, field, percentEncoded);
      // An object's keys become parameters, so the model could otherwise name one that it may not set.
      const isFixed = (name: string) =>
        fixed.some((other) => other.in === place && percentEncoded(other.name) === name);
      return fixed.includes(field) ? pairs : pairs.filter(([name]) => !isFixed(name));
    });

  const path = fillPath(action.path, at("path"));
  const url = new URL(baseUrl.replace(/\/+$/, "") + (path === "" || /^[/?]/.test(path) ? path : `/${path}`));
  url.search = [url.search.slice(1), joinPairs(pairsAt("query"))].filter(Boolean).join("&");

  const inBody = fields.filter((field) => field.in === "body" || field.in === "whole-body");
  const expectsBody = action.bodyType !== "none" && usuallyHasBody(action.method);
  const type = action.bodyType?.includes("/") ? action.bodyType : "application/json";
  const body = expectsBody || inBody.some((field) => !keys.includes(field)) ? bodyOf(type, inBody) : undefined;

  const headers: Record<string, string> = { accept: "application/json, */*;q=0.5", "user-agent": "Reins" };
  if (body) headers["content-type"] = body.type;
  if (at("cookie").length > 0) headers.cookie = joinPairs(pairsAt("cookie"), "; ");
  const constant = Object.entries(action.headers ?? {}).map(([name, value]): Field => ({ in: "header", name, value }));
  for (const field of [...at("header"), ...constant]) headers[field.name.toLowerCase()] = headerValue(field);
  return { method: action.method, url, headers, body: body?.text };
}
