import { propertiesOf, requiredOf } from "../tools/tool-rules";
import { isObject, type Json, type JsonObject } from "./json";
import { resolvePointer } from "./json-pointer";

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
  return layers.reduce(merge);
}

/** Merges two schemas, and `over` wins. So a field that only gets a new description keeps its type. */
function merge(base: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...base, ...over };
  if (base.properties && over.properties) {
    const known = propertiesOf(base);
    const fields = Object.entries(propertiesOf(over)).map(([key, field]) => [key, mergeField(known[key], field)]);
    merged.properties = { ...known, ...Object.fromEntries(fields) };
  }
  if (base.items && over.items) merged.items = mergeField(base.items, over.items);
  if (merged.required) merged.required = [...new Set([base, over].flatMap(requiredOf))];
  return merged;
}

function mergeField(base: Json | undefined, over: Json): Json {
  if (!isObject(base) || !isObject(over)) return over;
  const [before, after] = [typeOf(base), typeOf(over)];
  const isReplaced = over.$ref || over.allOf || over.anyOf || over.oneOf || (before && after && before !== after);
  return isReplaced ? over : merge(base, over);
}

/** The type of a flattened schema, ignoring null. Undefined unless there is exactly one. */
export function typeOf(schema: JsonObject): string | undefined {
  const types = [schema.type ?? (schema.properties ? "object" : schema.items ? "array" : [])]
    .flat()
    .filter((type) => type !== "null");
  return types.length === 1 ? String(types[0]) : undefined;
}
