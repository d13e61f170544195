import {
  isObject,
  type Json,
  type JsonObject,
  nestsDeeperThan,
  stringifyJson,
  tryParseJson,
} from "../../../core/json/json";
import { LIMITS } from "../../../core/limits";
import { uniqueName } from "../../../core/text/unique-name";
import { propertiesOf, requiredOf } from "../../../core/tools/tool-rules";
import { mapSchema, withRemark } from "../../../platform/schema/map-schema";

/** Maps from a property's original name to the name that is sent, and back. */
export type Names = Record<"sent" | "original", Map<string, string>>;

const PLAIN = /^[\w.-]{1,64}$/;

/** Renames properties such as `filter[id]` and `$top`, which the provider would reject. */
export function withPlainNames(schema: JsonObject): { schema: JsonObject; names: Names } {
  const taken = new Set<string>();
  mapSchema(schema, (node) => {
    for (const name of Object.keys(propertiesOf(node))) taken.add(name);
    return node;
  });
  const names: Names = { sent: new Map(), original: new Map() };
  for (const name of [...taken].filter((name) => !PLAIN.test(name))) {
    const stem = (name.match(/[A-Za-z0-9]+/g) ?? ["input"]).join("_").slice(0, 56);
    const plain = uniqueName(stem, (other) => taken.has(other));
    taken.add(plain);
    names.sent.set(name, plain);
    names.original.set(plain, name);
  }

  const renamed = mapSchema(schema, (node) => {
    // Validation errors use the original name, so the description mentions it.
    const properties = Object.entries(propertiesOf(node)).map(([name, property]) => {
      const plain = names.sent.get(name);
      return plain ? [plain, withRemark(isObject(property) ? property : {}, `also called ${name}`)] : [name, property];
    });
    return {
      ...node,
      ...(node.properties && { properties: Object.fromEntries(properties) }),
      ...(node.required && { required: requiredOf(node).map((name) => names.sent.get(name) ?? name) }),
    };
  });
  return { schema: renamed, names };
}

/** Arguments that cannot be parsed are left unchanged, for validation to reject. */
export function renameKeys(json: string, names: Map<string, string>): string {
  const rename = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(rename);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [names.get(key) ?? key, rename(item)]));
  };
  const value = tryParseJson(json);
  return isObject(value) && !nestsDeeperThan(value, LIMITS.jsonDepth) ? stringifyJson(rename(value)) : json;
}
