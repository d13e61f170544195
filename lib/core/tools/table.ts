import type { Column } from "../definitions/actions";
import { isObject, type Json, type JsonObject, sameJson } from "../json/json";
import { slugOf, uniqueName } from "../text/unique-name";
import { propertiesOf, requiredOf } from "./tool-rules";

/** Dates are ISO text, which sorts in date order. */
export type Cell = string | number | boolean | null;
export type Table = { columns: Column[]; rows: Cell[][] };

export type Filter = { input: string; column: number; test: "is" | "min" | "max" };

const OWN_INPUTS = ["search", "sort_by", "descending", "offset"];

const SUFFIXES: Record<Column["type"], Partial<Record<Filter["test"], string>>> = {
  text: { is: "" },
  boolean: { is: "" },
  number: { is: "", min: "_min", max: "_max" },
  date: { min: "_from", max: "_to" },
};

/** The inputs that filter a table. They depend only on its columns. */
export function filtersOf(columns: Column[]): Filter[] {
  const taken = new Set(OWN_INPUTS);
  return columns.flatMap(({ name, type }, column) =>
    Object.entries(SUFFIXES[type]).map(([test, suffix]) => {
      const input = uniqueName((slugOf(name).toLowerCase() || "column") + suffix, (other) => taken.has(other));
      taken.add(input);
      return { input, column, test: test as Filter["test"] };
    }),
  );
}

/** The column name comes last, because a line that starts with an Arabic word is displayed right to left. */
function filterSchema({ name, type }: Column, test: Filter["test"]): JsonObject {
  if (type === "date")
    return { type: "string", format: "date", description: `${test === "min" ? "Earliest" : "Latest"} ${name}` };
  const relation = { is: "Exact", min: "Minimum", max: "Maximum" }[test];
  return { type: type === "text" ? "string" : type, description: `${relation} ${name}` };
}

export const tableSchemaOf = (columns: Column[]): JsonObject => ({
  type: "object",
  properties: {
    search: { type: "string", description: "Words that a row must all contain, in any column" },
    ...Object.fromEntries(
      filtersOf(columns).map(({ input, column, test }) => [input, filterSchema(columns[column] as Column, test)]),
    ),
    sort_by: { type: "string", enum: columns.map(({ name }) => name), description: "The column to sort by" },
    descending: { type: "boolean", description: "Largest or latest first" },
    offset: { type: "integer", minimum: 0, description: "How many matching rows to skip" },
  },
});

/** Applies the builder's edits of the old input to the input that was generated for the new columns. */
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
 * A table tool's input schema after its columns change. Edited inputs keep their edits, and removed inputs stay
 * removed. A `bound` input stays even if its column is gone. Saving then fails, instead of silently dropping a filter
 * that hid other people's rows.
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
