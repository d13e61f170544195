import { isObject, type Json, type JsonObject } from "@/lib/core/json/json";

const FORMATS = {
  "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/,
  date: /^\d{4}-\d\d-\d\d$/,
  email: /^[^\s@]+@[^\s@]+\.[^\s@]+$/,
};

/** A schema that all of the examples fit. A field is required when every example has a value for it. */
export function inferSchema(...examples: Json[]): JsonObject {
  const values = examples.filter((example) => example !== null);
  if (values.length === 0) return {};
  if (values.every(isObject)) {
    const keys = [...new Set(values.flatMap(Object.keys))];
    const at = (key: string) => values.map((value) => (Object.hasOwn(value, key) ? (value[key] ?? null) : null));
    const properties = Object.fromEntries(keys.map((key) => [key, inferSchema(...at(key))]));
    return { type: "object", properties, required: keys.filter((key) => !at(key).includes(null)) };
  }
  if (values.every(Array.isArray)) return { type: "array", items: inferSchema(...values.flat().slice(0, 1000)) };
  if (values.every((value) => typeof value === "boolean")) return { type: "boolean" };
  if (values.every((value) => typeof value === "string")) {
    const [format] = Object.entries(FORMATS).find(([, pattern]) => values.every((value) => pattern.test(value))) ?? [];
    return format ? { type: "string", format } : { type: "string" };
  }
  // 80 in an example does not rule out 79.50, so even whole numbers propose "number".
  return values.every((value) => typeof value === "number" || typeof value === "bigint") ? { type: "number" } : {};
}
