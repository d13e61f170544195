import type { ActionOf } from "../core/definitions/actions";
import { asText, type Json, type JsonObject, stringifyJson } from "../core/json";
import { Refusal } from "../core/refusal";
import { PATH_PLACEHOLDER, placementOf } from "../core/tool-rules";

export type HttpRequest = { method: string; url: URL; headers: Record<string, string>; body?: string };

const encode = (value: Json) => encodeURIComponent(asText(value).toWellFormed());

const refuse = (message: string) => new Refusal("invalid_input", message);

function fillPath(template: string, values: Map<string, Json>): string {
  const fill = (text: string) =>
    text.replace(PATH_PLACEHOLDER, (_, name: string) => {
      const value = values.get(name) ?? "";
      if (value === "") throw refuse(`${name} is part of the address, so it cannot be empty.`);
      return [value].flat().map(encode).join(",");
    });
  return template
    .split("/")
    .map((segment) => {
      const filled = fill(segment);
      // Encoding does not help here: URLs treat %2E%2E as "one level up" too.
      if (/^(\.|%2e){1,2}(\?|$)/i.test(filled)) throw refuse(`${segment} cannot be "." or "..".`);
      return filled;
    })
    .join("/");
}

function headerValue(name: string, value: Json): string {
  const text = [value].flat().map(asText).join(",");
  if (/[^\t\x20-\x7e\xa0-\xff]/.test(text))
    throw refuse(`${name} is sent as a header, which takes only one line of Latin text.`);
  return text;
}

/** Puts each input in its place. No value can change the host, leave its path segment or add a parameter. */
export function requestFor(action: ActionOf<"http">, input: JsonObject, baseUrl: string): HttpRequest {
  const places = {
    path: new Map<string, Json>(),
    query: new Map<string, Json>(),
    header: new Map<string, Json>(),
    body: new Map<string, Json>(),
  };
  for (const [key, value] of Object.entries(input)) {
    const placement = placementOf(action, key);
    if (value !== null || placement.in === "body") places[placement.in].set(placement.name ?? key, value);
  }

  const path = fillPath(action.path, places.path);
  const url = new URL(baseUrl.replace(/\/+$/, "") + (path === "" || /^[/?]/.test(path) ? path : `/${path}`));
  const query = [...places.query].flatMap(([name, value]) =>
    [value].flat().map((item) => `${encode(name)}=${encode(item)}`),
  );
  url.search = [url.search.slice(1), ...query].filter(Boolean).join("&");

  const headers: Record<string, string> = { accept: "application/json, */*;q=0.5", "user-agent": "Reins" };
  const hasBody = places.body.size > 0 || ["POST", "PUT", "PATCH"].includes(action.method);
  if (hasBody) headers["content-type"] = "application/json";
  for (const [name, value] of [...places.header, ...Object.entries(action.headers ?? {})]) {
    headers[name.toLowerCase()] = headerValue(name, value);
  }
  return {
    method: action.method,
    url,
    headers,
    body: hasBody ? stringifyJson(Object.fromEntries(places.body)) : undefined,
  };
}
