import { isObject, type Json, type JsonObject } from "../../core/json/json";

const HOLD_SCHEMAS = new Set(
  `items prefixItems additionalItems contains additionalProperties unevaluatedProperties unevaluatedItems propertyNames
  allOf anyOf oneOf not if then else`.split(/\s+/),
);
const HOLD_NAMED_SCHEMAS = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);

/** Replaces the schemas directly inside one. Values such as a `default` may look like schemas, and are left alone. */
export function mapChildren(schema: JsonObject, change: (child: JsonObject) => JsonObject): JsonObject {
  const changed = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(changed);
    return isObject(value) ? change(value) : value;
  };
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (HOLD_NAMED_SCHEMAS.has(keyword) && isObject(value))
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, child]) => [name, changed(child)]))];
    return [keyword, HOLD_SCHEMAS.has(keyword) ? changed(value) : value];
  });
  return Object.fromEntries(entries);
}

/** Changes a schema and every schema in it, innermost first. */
export const mapSchema = (schema: JsonObject, change: (node: JsonObject) => JsonObject): JsonObject =>
  change(mapChildren(schema, (child) => mapSchema(child, change)));

export const withRemark = (schema: JsonObject, remark: string): JsonObject => ({
  ...schema,
  description: schema.description ? `${schema.description} (${remark})` : remark,
});
