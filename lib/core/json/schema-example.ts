import { propertiesOf, requiredOf } from "../tools/tool-rules";
import type { Json, JsonObject } from "./json";
import { flatten, typeOf } from "./schema-node";

const MAX_DEPTH = 8;

const BY_FORMAT: Record<string, string> = {
  "date-time": "2030-01-15T09:00:00Z",
  date: "2030-01-15",
  time: "09:00:00Z",
  email: "someone@example.com",
  uri: "https://example.com",
  uuid: "00000000-0000-4000-8000-000000000000",
};

const first = (values: Json | undefined) => (Array.isArray(values) ? values[0] : undefined);

/** A plausible value for a schema, with only the required fields. */
export function exampleOf(root: JsonObject, node: Json | undefined = root, depth = 0): Json {
  const schema = flatten(node, root);
  const given = schema.const ?? first(schema.examples) ?? schema.default ?? first(schema.enum);
  if (given !== undefined || depth > MAX_DEPTH) return given ?? null;
  const member = first(schema.anyOf ?? schema.oneOf);
  if (member && !schema.type) return exampleOf(root, member, depth + 1);

  switch (typeOf(schema) ?? (depth === 0 ? "object" : "string")) {
    case "object":
      return Object.fromEntries(
        requiredOf(schema).map((key) => [key, exampleOf(root, propertiesOf(schema)[key] ?? {}, depth + 1)]),
      );
    case "array":
      return Array.from({ length: Math.min(Number(schema.minItems ?? 1), 10) }, () =>
        exampleOf(root, schema.items ?? {}, depth + 1),
      );
    case "integer":
    case "number":
      return Math.min(
        Number(schema.minimum ?? Number(schema.exclusiveMinimum ?? 0) + 1),
        Number(schema.maximum ?? Infinity),
      );
    case "boolean":
      return false;
    default:
      return (
        BY_FORMAT[String(schema.format)] ??
        String(schema.description).match(/(?:such as|e\.g\.,?|like) "?([\w@.-]*\w)/)?.[1] ??
        "example"
      );
  }
}
