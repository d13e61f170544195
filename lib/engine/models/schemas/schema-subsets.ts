import type { Provider } from "../../../core/definitions/providers";
import { isObject, type JsonObject, stringifyJson } from "../../../core/json/json";
import { flatten } from "../../../core/json/schema-node";
import { propertiesOf, requiredOf } from "../../../core/tools/tool-rules";
import { mapChildren, mapSchema, withRemark } from "../../../platform/schema/map-schema";
import { LONGEST_GRAMMAR_REPEAT } from "./plain-schema";

const OPENAPI_KEYWORDS = new Set(
  `type description nullable enum properties required items anyOf minimum maximum minItems maxItems minLength maxLength
  pattern`.split(/\s+/),
);
const DESCRIBED_KEYWORDS = ["format", "default", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems"];
const BOUNDS = ["minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength", "pattern"];
/** Inlining can multiply a schema's size, so references past this many become plain objects. */
const MAX_INLINED = 500;

/** Moves keywords into the description, where the model still reads them. */
function moveToDescription(node: JsonObject, keywords: string[]): JsonObject {
  const present = keywords.filter((keyword) => keyword in node);
  if (present.length === 0) return node;
  const rest = Object.fromEntries(Object.entries(node).filter(([keyword]) => !present.includes(keyword)));
  return withRemark(rest, present.map((keyword) => `${keyword}: ${stringifyJson(node[keyword])}`).join(", "));
}

function inlined(root: JsonObject): JsonObject {
  let count = 0;
  function inline(node: JsonObject, within: unknown[]): JsonObject {
    // A reference can be inside an `allOf` or in a union with null, so cycles are detected by the children that it
    // leads to.
    const { $defs, definitions, ...flat } = flatten(node, root);
    const children = [...Object.values(propertiesOf(flat)), flat.items, flat.anyOf, flat.oneOf].filter(Boolean);
    const refers = ["$ref", "allOf", "anyOf", "oneOf"].some((keyword) => keyword in node);
    if (refers && (children.some((child) => within.includes(child)) || ++count > MAX_INLINED))
      return { type: "object" };
    const nullable = [node.anyOf ?? node.oneOf].flat().some((member) => flatten(member, root).type === "null");
    return { ...mapChildren(flat, (child) => inline(child, [...within, ...children])), ...(nullable && { nullable }) };
  }
  return inline(root, []);
}

function openApiNode({ type, oneOf, const: constant, ...rest }: JsonObject): JsonObject {
  const types = [type ?? []].flat();
  const others = types.filter((type) => type !== "null");
  const node: JsonObject = {
    ...(others.length > 1 ? { anyOf: others.map((type) => ({ type })) } : others[0] && { type: others[0] }),
    ...(others.length < types.length && { nullable: true }),
    ...(oneOf && { anyOf: oneOf }),
    ...(constant !== undefined && { enum: [constant] }),
    ...rest,
    ...(rest.required && { required: requiredOf(rest).filter((name) => name in propertiesOf(rest)) }),
  };
  const onlyStrings = [node.enum].flat().every((value) => typeof value === "string");
  const described = moveToDescription(node, onlyStrings ? DESCRIBED_KEYWORDS : [...DESCRIBED_KEYWORDS, "enum"]);
  return Object.fromEntries(Object.entries(described).filter(([keyword]) => OPENAPI_KEYWORDS.has(keyword)));
}

/** llama.cpp turns a schema into a grammar, which fails on most patterns and on long repetitions. */
function grammarNode(node: JsonObject): JsonObject {
  const bounds = ["minLength", "maxLength", "minItems", "maxItems"];
  return moveToDescription(node, [
    "pattern",
    ...bounds.filter((bound) => Number(node[bound]) > LONGEST_GRAMMAR_REPEAT),
  ]);
}

/** Ollama shows a model only a property's type, description, enum, items, anyOf, properties and required. */
function ollamaNode({ oneOf, const: constant, nullable, ...rest }: JsonObject): JsonObject {
  // Ollama rejects a property whose schema is `true`.
  const properties = Object.entries(propertiesOf(rest)).map(([name, child]) => [name, isObject(child) ? child : {}]);
  const node = {
    ...rest,
    ...(nullable && rest.type && { type: [...new Set([rest.type, "null"].flat())] }),
    ...(oneOf && { anyOf: oneOf }),
    ...(constant !== undefined && { enum: [constant] }),
    ...(rest.properties && { properties: Object.fromEntries(properties) }),
  };
  return moveToDescription(node, [...DESCRIBED_KEYWORDS, ...BOUNDS]);
}

export const SCHEMA_SUBSETS: Record<NonNullable<Provider["schemaSubset"]>, (schema: JsonObject) => JsonObject> = {
  openapi: (schema) => mapSchema(inlined(schema), openApiNode),
  grammar: (schema) => mapSchema(schema, grammarNode),
  ollama: (schema) => mapSchema(inlined(schema), ollamaNode),
};
