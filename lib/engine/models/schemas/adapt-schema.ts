import { isObject, type JsonObject } from "../../../core/json/json";
import { flatten } from "../../../core/json/schema-node";
import { propertiesOf } from "../../../core/tools/tool-rules";
import { mapSchema } from "../../../platform/schema/map-schema";
import type { Rules } from "../rules";
import { type Names, withPlainNames } from "./property-names";
import { SCHEMA_SUBSETS } from "./schema-subsets";

type Adapted = { schema: JsonObject; names: Names };

const cache = new WeakMap<JsonObject, Map<string, Adapted>>();

/**
 * Adapts a tool's schema to a provider, because one rejected schema fails the whole request. Inputs are still validated
 * against the original schema.
 */
export function adaptSchema(original: JsonObject, { schemaSubset, plainPropertyNames }: Rules): Adapted {
  const key = `${schemaSubset} ${plainPropertyNames}`;
  const variants = cache.get(original) ?? new Map<string, Adapted>();
  let adapted = variants.get(key);
  if (!adapted) {
    const common = mapSchema(withObjectRoot(original), withItems);
    const schema = schemaSubset ? SCHEMA_SUBSETS[schemaSubset](common) : common;
    adapted = plainPropertyNames ? withPlainNames(schema) : { schema, names: { sent: new Map(), original: new Map() } };
    cache.set(original, variants.set(key, adapted));
  }
  return adapted;
}

/**
 * The root must be a plain object, so alternatives at the root are merged into one object with all their properties.
 */
function withObjectRoot(schema: JsonObject): JsonObject {
  const { $schema, anyOf, oneOf, enum: _, not, ...root } = flatten(schema, schema);
  const alternatives = [anyOf ?? [], oneOf ?? []].flat().map((member) => propertiesOf(flatten(member, schema)));
  const merged = [...new Set(alternatives.flatMap(Object.keys))].map((name) => {
    const variants = alternatives.flatMap((properties) => properties[name] ?? []);
    return [name, variants.length === 1 ? variants[0] : { anyOf: variants }];
  });
  return { ...root, type: "object", properties: { ...Object.fromEntries(merged), ...propertiesOf(root) } };
}

/** Providers require an array to have `items`, as a single schema. */
function withItems(node: JsonObject): JsonObject {
  if (![node.type].flat().includes("array") || isObject(node.items)) return node;
  const { additionalItems, ...rest } = node;
  return { ...rest, ...(Array.isArray(node.items) && { prefixItems: node.items }), items: {} };
}
