import { invalid } from "../../core/errors";
import { type Json, stringifyJson } from "../../core/json/json";
import { DEFAULT_ROWS } from "../../core/limits";
import { numberIn, unitOf } from "../../core/text/numbers";
import { normalizedForSearch, withAsciiForms } from "../../core/text/spelling";
import { type Cell, type Filter, filtersOf, type Table } from "../../core/tools/table";
import type { ActionHandler } from "./action";

type RowTest = (row: Cell[], i: number) => boolean;

const rowTexts = new WeakMap<Table, string[]>();

function textsOf(table: Table): string[] {
  const texts = rowTexts.get(table) ?? table.rows.map((row) => normalizedForSearch(row.join("\n")));
  rowTexts.set(table, texts);
  return texts;
}

/**
 * A number is stored without its unit, which is in the column's name. People search for it as the file showed it:
 * $12.50, or 100 €.
 */
function amountTest({ columns }: Table, word: string): (row: Cell[]) => boolean {
  const unit = unitOf(word);
  const amounts = [numberIn(word, "."), numberIn(word, ",")].filter((amount) => amount !== undefined);
  const numeric = [...columns.entries()].filter(([, { type }]) => type === "number");
  if (amounts.length === 0) {
    const named = numeric.filter(([, { name }]) =>
      normalizedForSearch(name).endsWith(`(${normalizedForSearch(word)})`),
    );
    return (row) => named.some(([i]) => row[i] !== null);
  }
  const knowsUnits = numeric.some(([, { name }]) => unitOf(name));
  const fitting = unit && knowsUnits ? numeric.filter(([, { name }]) => withAsciiForms(name).includes(unit)) : numeric;
  return (row) => fitting.some(([i]) => amounts.includes(row[i] as number));
}

/** One test for each word, all of which a row must pass. */
const searchTests = (table: Table, search: string): RowTest[] =>
  (withAsciiForms(search).match(/\S+/g) ?? []).map((word) => {
    const [texts, text, hasAmount] = [textsOf(table), normalizedForSearch(word), amountTest(table, word)];
    return (row, i) => texts[i]?.includes(text) || hasAmount(row);
  });

const DATE_LENGTH = "2027-01-31".length;

const compareText = new Intl.Collator("en", { numeric: true }).compare;

function testFor({ test }: Filter, wanted: Json, { exact }: { exact: boolean }): (cell: Cell) => boolean {
  if (test === "is") {
    const comparable = (value: Json) => (exact ? String(value) : normalizedForSearch(String(value)).trim());
    const text = comparable(wanted);
    return (cell) => cell !== null && comparable(cell) === text;
  }
  return (cell) => {
    if (cell === null) return false;
    // Compare only the date, so that a row with a time of day still matches on the last day of the range.
    const value = typeof cell === "string" ? cell.slice(0, DATE_LENGTH) : cell;
    return test === "min" ? value >= (wanted as typeof value) : value <= (wanted as typeof value);
  };
}

/** Empty cells come last in either direction. */
const byColumn = (column: number, direction: number) => (first: Cell[], second: Cell[]) => {
  const [a = null, b = null] = [first[column], second[column]];
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return direction * (typeof a === "string" ? compareText(a, String(b)) : Number(a) - Number(b));
};

export const handleTableAction: ActionHandler<"table"> = async (action, input, context) => {
  const table = await context.table(action.table);
  const { columns } = table;
  const { search, sort_by, descending, offset, ...given } = input;
  const filters = filtersOf(columns);
  const tests = Object.entries(given).flatMap(([name, wanted]) => {
    const filter = filters.find((other) => other.input === name);
    // Ignoring it would answer with rows that were meant to be left out.
    if (!filter) throw invalid(`The input ${name} matches no column of ${action.file}.`);
    const exact = Object.hasOwn(context.tool.bindings ?? {}, name);
    if (!exact && (wanted === null || wanted === "")) return [];
    const passes = testFor(filter, wanted, { exact });
    return (row: Cell[]) => passes(row[filter.column] ?? null);
  });
  const all = [...searchTests(table, String(search ?? "")), ...tests];
  const found = table.rows.filter((row, i) => all.every((passes) => passes(row, i)));
  if (found.length === 0) return { text: "" };

  const sorted = columns.findIndex(({ name }) => name === sort_by);
  if (sorted >= 0) found.sort(byColumn(sorted, descending ? -1 : 1));
  const start = Number(offset ?? 0);
  const end = start + (action.maxRows ?? DEFAULT_ROWS.table);
  const rows = found.slice(start, end).map((row) => Object.fromEntries(columns.map(({ name }, i) => [name, row[i]])));
  const note = end < found.length ? `More rows match. Narrow the search, or go on with offset ${end}.` : undefined;
  return { text: stringifyJson({ matches: found.length, note, rows }) };
};
