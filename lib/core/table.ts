import type { Column } from "./definitions/actions";
import type { JsonObject } from "./json";
import { slugOf, uniqueName } from "./unique-name";

/** Dates are ISO text, which sorts as they do. */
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

/** The inputs that filter a table. They follow from its columns alone. */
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

/** The column's name comes last: a line that began with an Arabic one would be shown back to front. */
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
