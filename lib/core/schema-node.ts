import { isObject, type Json, type JsonObject } from "./json";
import { resolvePointer } from "./json-pointer";
import { propertiesOf, requiredOf } from "./tool-rules";

const MAX_HOPS = 20;

/** One field's schema with `$ref`, `allOf` and "this or null" unwrapped, so that a form can tell what it is. */
export function flatten(schema: Json | undefined, root: JsonObject, hops = 0): JsonObject {
  if (!isObject(schema) || hops > MAX_HOPS) return {};
  const { $ref, allOf, ...own } = schema;
  const union = own.anyOf ?? own.oneOf;
  const members = Array.isArray(union) ? union.filter((member) => !isObject(member) || member.type !== "null") : [];
  const sole = members.length === 1 ? members : [];
  const parts = [
    typeof $ref === "string" ? resolvePointer(root, $ref) : [],
    Array.isArray(allOf) ? allOf : [],
    sole,
  ].flat();
  if (parts.length === 0) return own;
  const { anyOf: _any, oneOf: _one, ...withoutUnion } = own;
  const layers = [...parts.map((part) => flatten(part, root, hops + 1)), sole.length > 0 ? withoutUnion : own];
  const merged: JsonObject = Object.assign({}, ...layers);
  if (merged.properties) merged.properties = Object.assign({}, ...layers.map(propertiesOf));
  if (merged.required) merged.required = layers.flatMap(requiredOf);
  return merged;
}

/** The one type that a flattened schema allows beside null, if there is just one. */
export function typeOf(schema: JsonObject): string | undefined {
  const types = [schema.type ?? (schema.properties ? "object" : schema.items ? "array" : [])]
    .flat()
    .filter((type) => type !== "null");
  return types.length === 1 ? String(types[0]) : undefined;
}
