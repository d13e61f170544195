import { unescape as decode } from "node:querystring";
import type { Connection } from "../../../core/definitions/connection";
import type { Binding, Tool } from "../../../core/definitions/tool";
import { invalid } from "../../../core/errors";
import { asText } from "../../../core/json/json";
import { normalizedUrl, pathThrough } from "../../../core/tools/base-url";
import { usuallyHasBody } from "../../../core/tools/http";
import { looksGenerated } from "../../../core/tools/likely-secrets";
import { withSecretAdded } from "../../catalog/secrets";
import { inputSchemaOf, withPlacements } from "../inputs";
import type { Command, Marks } from "./read";
import { unlessPlaceholder } from "./secrets";
import type { Segment, Value } from "./values";

const MAX_EXAMPLE_LENGTH = 100;

/** Describes an input with the command's value as an example, unless that value could be an unrecognised secret. */
function withExample(slot: Value): Value {
  const example = asText(slot.value ?? "");
  if (example === "" || example.length > MAX_EXAMPLE_LENGTH || slot.suspect || looksGenerated(example)) return slot;
  return { ...slot, schema: { ...slot.schema, description: `For example: ${example}` } };
}

/** Decodes percent-encoded words in non-Latin scripts. A call encodes them again, to the same bytes. */
const readable = (path: string) =>
  path.replace(/(%[89A-F][\dA-F])+/g, (bytes) => (/^[\p{L}\p{M}\p{N}]+$/u.test(decode(bytes)) ? decode(bytes) : bytes));

/** The path, with `{name}` for each of these values that is in it. */
export function pathWith(segments: Segment[], values: Value[]): string {
  const names = new Map(values.map(({ segment, name }) => [segment, `{${name}}`]));
  return segments.map(({ lead, text }, i) => lead + (names.get(i) ?? text)).join("");
}

/**
 * The model fills the inputs in `fill`. Other values are sent as in the command. Secret values are added to the
 * connection, which is returned with the tool.
 */
export function toolFromCurl(
  { values, segments, method, bodyType, connection: { baseUrl: origin } }: Command,
  through: { name: string; spec: Connection },
  { fill, secret: marks = {} }: Marks,
): { tool: Pick<Tool, "inputSchema" | "action" | "bindings">; connection: Connection } {
  const unknown = [...Object.keys(marks), ...(fill ?? [])].find((input) => !values.has(input));
  if (unknown) throw invalid(`The command has no value named ${unknown}. It has: ${[...values.keys()].join(", ")}.`);
  let connection = through.spec;
  const inputs = new Map<string, Value>();
  const bindings = new Map<string, Binding>();
  for (const [input, slot] of values) {
    const { value, segment, secret, suspect } = slot;
    if (secret && fill?.includes(input)) throw invalid(`${input} cannot be both a secret and filled by the model.`);
    if (slot.credential) continue;
    if (secret) {
      const text = segment === undefined ? asText(value ?? "") : (segments[segment]?.text ?? "");
      const added = withSecretAdded(connection, input, value === undefined ? undefined : unlessPlaceholder(text));
      connection = added.connection;
      inputs.set(input, slot);
      bindings.set(input, { secret: added.name });
    } else if (value === undefined || (fill ? fill.includes(input) : slot.suggested && !suspect)) {
      inputs.set(input, withExample(slot));
    } else if (segment === undefined || suspect) {
      inputs.set(input, slot);
      bindings.set(input, { value, ...(marks[input] === false && suspect && { notSecret: true }) });
    }
  }

  const address = origin + pathWith(segments, [...inputs.values()]);
  const path = pathThrough(connection, address);
  if (path === undefined) {
    const base = normalizedUrl(connection.baseUrl);
    throw invalid(`The command calls ${address}, and the connection "${through.name}" goes to ${base}.`);
  }

  const saysType = bodyType !== "application/json" && (bodyType !== "none" || usuallyHasBody(method));
  const tool = {
    inputSchema: inputSchemaOf(inputs),
    action: withPlacements(
      { kind: "http", connection: through.name, method, path: readable(path), ...(saysType && { bodyType }) },
      inputs,
    ),
    bindings: bindings.size > 0 ? Object.fromEntries(bindings) : undefined,
  };
  return { tool, connection };
}
