import { unescape as decode } from "node:querystring";
import type { Tool } from "../../core/definitions/tool";
import { usuallyHasBody } from "../../core/http-words";
import { asText } from "../../core/json";
import { invalid } from "../../core/refusal";
import { inputSchemaOf, withPlacements } from "../inputs";
import type { Command, Value } from "./read";

const MAX_EXAMPLE_LENGTH = 100;

/** The command's own value is the best hint of what belongs there. */
function withExample(slot: Value): Value {
  const example = asText(slot.value ?? "");
  if (example === "" || example.length > MAX_EXAMPLE_LENGTH) return slot;
  return { ...slot, schema: { ...slot.schema, description: `For example: ${example}` } };
}

/** Words of other scripts as they were written. They are encoded again, to the same bytes, when the call is made. */
const readable = (path: string) =>
  path.replace(/(%[89A-F][\dA-F])+/g, (bytes) => (/^[\p{L}\p{M}\p{N}]+$/u.test(decode(bytes)) ? decode(bytes) : bytes));

/** The model fills the inputs in `fill`. The rest is sent as in the command. */
export function toolFromCurl(
  { values, segments, method, bodyType, connection: { baseUrl: origin } }: Command,
  connection: { name: string; baseUrl: string },
  fill: string[],
): Pick<Tool, "inputSchema" | "action" | "bindings"> {
  const unknown = fill.find((input) => !values.has(input));
  if (unknown) throw invalid(`The command has no value named ${unknown}. It has: ${[...values.keys()].join(", ")}.`);
  const isFilled = ([input, { value }]: [string, Value]) => value === undefined || fill.includes(input);
  const filled = [...values].filter(isFilled);
  const fixed = [...values].filter((entry) => !isFilled(entry) && entry[1].in !== "path");

  const templated = segments.map((segment, i) => {
    const name = filled.find(([, value]) => value.segment === i)?.[1].name;
    return name ? `{${name}}` : segment;
  });
  const address = origin + templated.join("/");
  const base = new URL(connection.baseUrl).href.replace(/\/+$/, "");
  if (!`${address}/`.startsWith(`${base}/`))
    throw invalid(`The command calls ${address}, and the connection "${connection.name}" goes to ${base}.`);

  const inputs = new Map([...filled.map(([input, value]) => [input, withExample(value)] as const), ...fixed]);
  const saysType = bodyType !== "application/json" && (bodyType !== "none" || usuallyHasBody(method));
  const path = readable(address.slice(base.length));
  return {
    inputSchema: inputSchemaOf(inputs),
    action: withPlacements(
      { kind: "http", connection: connection.name, method, path, ...(saysType && { bodyType }) },
      inputs,
    ),
    bindings:
      fixed.length > 0 ? Object.fromEntries(fixed.map(([input, { value = null }]) => [input, { value }])) : undefined,
  };
}
