import type { ActionOf } from "../definitions/actions";
import type { Tool } from "../definitions/tool";
import { DISTINCTIVE_LENGTH, isTypedKey, typedValuesOf } from "./likely-secrets";
import { numberParameters } from "./sql";
import { tableSchemaOf } from "./table";
import { pathInputsOf, placementOf, propertiesOf } from "./tool-rules";

function problemWithPath(action: ActionOf<"http">, inputs: string[]): string | undefined {
  const inPath = inputs.filter((input) => placementOf(action, input).in === "path");
  const filled = inPath.map((input) => placementOf(action, input).name ?? input);
  const unfilled = pathInputsOf(action.path).find((placeholder) => !filled.includes(placeholder));
  if (unfilled) return `The path has {${unfilled}}, but no input named ${unfilled} goes there.`;
  const lost = filled.find((input) => !action.path.includes(`{${input}}`));
  return lost && `The input ${lost} is set to go in the path, but the path has no {${lost}}.`;
}

function problemWithStatement({ statement }: ActionOf<"sql">, inputs: string[]): string | undefined {
  const used = numberParameters(statement).inputs;
  const missing = used.find((input) => !inputs.includes(input));
  if (missing) return `The statement has :${missing}, but there is no input named ${missing}.`;
  // A filter that is silently ignored would answer with other people's rows.
  const unused = inputs.find((input) => !used.includes(input));
  return unused && `The statement does not use the input ${unused}. Write :${unused} where it belongs, outside quotes.`;
}

function problemWithFilters({ columns, file }: ActionOf<"table">, inputs: string[]): string | undefined {
  const known = propertiesOf(tableSchemaOf(columns));
  const stray = inputs.find((input) => !Object.hasOwn(known, input));
  return stray && `The input ${stray} matches no column of ${file}.`;
}

/**
 * Ignores a short value, which may be a setting such as `credentials=omit`, and a value in the path, which is often an
 * id.
 */
function problemWithKeys(action: ActionOf<"http">, bindings: Tool["bindings"]): string | undefined {
  const key = typedValuesOf(action, bindings).find(
    (typed) => isTypedKey(typed) && typed.in !== "path" && typed.value.length >= DISTINCTIVE_LENGTH,
  );
  return (
    key &&
    `${key.name} holds a secret, and a tool is not encrypted. Enter it in the connection "${action.connection}", or have an input supplied by a secret. If it is none, make it a fixed input that is marked "Not a secret".`
  );
}

/** Finds a mismatch between a tool's inputs and its action, or a secret that belongs in the connection. */
export function problemWithAction({ action, inputSchema, bindings }: Tool): string | undefined {
  const inputs = Object.keys({ ...propertiesOf(inputSchema), ...bindings });
  const secret = Object.entries(bindings ?? {}).find(([, binding]) => "secret" in binding);
  if (secret && action.kind !== "http") return `${secret[0]} is supplied by a secret, which only an API call can send.`;
  if (action.kind === "sql") return problemWithStatement(action, inputs);
  if (action.kind === "table") return problemWithFilters(action, inputs);
  if (action.kind !== "http") return undefined;
  return problemWithKeys(action, bindings) ?? (inputSchema.properties ? problemWithPath(action, inputs) : undefined);
}
