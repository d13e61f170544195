import type { Column } from "./definitions/actions";
import { isObject, type Json, type JsonObject, sameJson } from "./json";
import { tableSchemaOf } from "./table";
import { propertiesOf, requiredOf } from "./tool-rules";

/** An input made for the new columns, with what the builder had changed in the old one. */
function withEdits(fresh: JsonObject, original: Json | undefined, edited: Json | undefined): Json {
  if (!isObject(original) || !isObject(edited)) return fresh;
  const edits = Object.entries(edited).filter(
    ([key, value]) => !sameJson(value, original[key]) && (key === "description" || original.type === fresh.type),
  );
  const input = { ...fresh, ...Object.fromEntries(edits) };
  // The choices of `sort_by` are columns, and some may be gone.
  const [allowed, chosen] = [fresh.enum, input.enum];
  if (!Array.isArray(allowed) || !Array.isArray(chosen)) return input;
  const staying = chosen.filter((choice) => allowed.includes(choice));
  return { ...input, enum: staying.length > 0 ? staying : allowed };
}

/**
 * A table tool's input schema after its columns change. Edits stay, and so do removals. A `bound` input stays even if its
 * column is gone, so that the tool cannot be saved without a filter that kept other people's rows out.
 */
export function withNewColumns(schema: JsonObject, before: Column[], after: Column[], bound: string[]): JsonObject {
  const [mine, original, fresh] = [schema, tableSchemaOf(before), tableSchemaOf(after)].map(propertiesOf) as [
    JsonObject,
    JsonObject,
    JsonObject,
  ];
  const inputs = Object.entries(fresh)
    .filter(([input]) => Object.hasOwn(mine, input) || !Object.hasOwn(original, input))
    .map(([input, field]) => [input, withEdits(field as JsonObject, original[input], mine[input])]);
  const orphans = Object.entries(mine).filter(([input]) => bound.includes(input) && !Object.hasOwn(fresh, input));
  const properties = Object.fromEntries([...inputs, ...orphans]);
  const required = requiredOf(schema).filter((input) => Object.hasOwn(properties, input));
  return { ...schema, properties, ...(schema.required && { required }) };
}
