import { unescape as decode } from "node:querystring";
import type { ActionOf } from "../../../core/definitions/actions";
import type { ApiKey, Connection } from "../../../core/definitions/connection";
import { asText } from "../../../core/json/json";
import { nameOfRequest } from "../candidate";
import { nameInputs } from "../inputs";
import { parseCurl } from "./parse";
import { connectionFor, fitsConnection, withSuspects } from "./secrets";
import { bodyIn, pairValues, pathValues, type Segment, type Value } from "./values";

export type Command = {
  name: string;
  connection: Connection;
  method: ActionOf<"http">["method"];
  segments: Segment[];
  bodyType: string;
  values: Map<string, Value>;
};

/** The user's choices, by input name: which values are secret, and which the model fills. */
export type Marks = { secret?: Record<string, boolean>; fill?: string[] };

/** Headers that are dropped, because a browser added them or Reins sets them itself. */
const IGNORED_HEADERS =
  /^(sec-.*|accept-(encoding|language)|content-(type|length)|host|connection|priority|pragma|cache-control|dnt|te|if-(none-match|modified-since)|upgrade-insecure-requests|idempotency-key)$/i;

/** Splits a command into its values, and a connection that holds the credentials found in it. */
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
  const headers = request.headers.filter(([name]) => !IGNORED_HEADERS.test(name));
  const found = withSuspects(
    [...pathValues(segments), ...pairValues("query", query), ...inBody, ...pairValues("header", headers)],
    login,
  );

  // If names clash, the values that are likely to become inputs keep their names.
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
