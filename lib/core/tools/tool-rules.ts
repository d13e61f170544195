import type { Action, ActionOf, Placement } from "../definitions/actions";
import type { Effect, Tool } from "../definitions/tool";
import { isObject, type JsonObject } from "../json/json";

export const BUILT_IN = { finish: "Finish", askUser: "AskUser", searchTools: "SearchTools" } as const;

export function defaultEffect(action: Action): Effect {
  switch (action.kind) {
    case "http":
      return action.method === "GET" || action.method === "HEAD" ? "read" : "change";
    case "sql":
      return action.writes ? "change" : "read";
    case "mcp":
      return "change";
    // An inner agent's tools ask for their own confirmations, and repeating the call joins the same inner run.
    case "agent":
    case "fixed":
    case "table":
    case "code":
      return "read";
  }
}

export const effectOf = (tool: Tool): Effect => tool.effect ?? defaultEffect(tool.action);

/** Whether a rule decides, call by call, if the tool asks. */
export const hasRule = ({ confirmWhen, confirmTotals }: Pick<Tool, "confirmWhen" | "confirmTotals">): boolean =>
  Boolean(confirmWhen || confirmTotals?.length);

export const propertiesOf = (schema: JsonObject): JsonObject => (isObject(schema.properties) ? schema.properties : {});

export const requiredOf = (schema: JsonObject): string[] =>
  Array.isArray(schema.required) ? schema.required.map(String) : [];

export const withoutBound = (values: JsonObject, { bindings = {} }: Pick<Tool, "bindings">): JsonObject =>
  Object.fromEntries(Object.entries(values).filter(([input]) => !Object.hasOwn(bindings, input)));

const openSchemas = new WeakMap<Tool, JsonObject>();

/**
 * The schema of the inputs that the model fills in. Always the same object for a tool, because compiled validators are
 * cached by identity.
 */
export function openSchemaOf(tool: Tool): JsonObject {
  const { inputSchema, bindings } = tool;
  if (!bindings) return inputSchema;
  const open = openSchemas.get(tool) ?? {
    ...inputSchema,
    properties: withoutBound(propertiesOf(inputSchema), tool),
    required: requiredOf(inputSchema).filter((input) => !Object.hasOwn(bindings, input)),
  };
  openSchemas.set(tool, open);
  return open;
}

export const PATH_PLACEHOLDER = /\{([^{}]+)\}/g;

export const pathInputsOf = (path: string): string[] =>
  [...path.matchAll(PATH_PLACEHOLDER)].map(([, input = ""]) => input);

export function placementOf(action: ActionOf<"http">, input: string): Placement {
  if (action.inputs && Object.hasOwn(action.inputs, input)) return action.inputs[input] as Placement;
  if (action.path.includes(`{${input}}`)) return { in: "path" };
  return { in: ["GET", "HEAD", "DELETE"].includes(action.method) ? "query" : "body" };
}
