import { numberIn, unitOf } from "../../../core/text/numbers";
import { folded, plain } from "../../../core/text/spelling";
import type { Cell, Table } from "../../../core/tools/table";

type RowTest = (row: Cell[], i: number) => boolean;

const rowTexts = new WeakMap<Table, string[]>();

function textsOf(table: Table): string[] {
  const texts = rowTexts.get(table) ?? table.rows.map((row) => folded(row.join("\n")));
  rowTexts.set(table, texts);
  return texts;
}

/** A number is stored bare, with its unit in the column's name, yet is asked for as the file showed it: $12.50, or 100 €. */
function amountTest({ columns }: Table, word: string): (row: Cell[]) => boolean {
  const unit = unitOf(word);
  const amounts = [numberIn(word, "."), numberIn(word, ",")].filter((amount) => amount !== undefined);
  const numeric = [...columns.entries()].filter(([, { type }]) => type === "number");
  if (amounts.length === 0) {
    const named = numeric.filter(([, { name }]) => folded(name).endsWith(`(${folded(word)})`));
    return (row) => named.some(([i]) => row[i] !== null);
  }
  const knowsUnits = numeric.some(([, { name }]) => unitOf(name));
  const fitting = unit && knowsUnits ? numeric.filter(([, { name }]) => plain(name).includes(unit)) : numeric;
  return (row) => fitting.some(([i]) => amounts.includes(row[i] as number));
}

/** One test for each word, all of which a row must pass. */
export const searchTests = (table: Table, search: string): RowTest[] =>
  (plain(search).match(/\S+/g) ?? []).map((word) => {
    const [texts, text, hasAmount] = [textsOf(table), folded(word), amountTest(table, word)];
    return (row, i) => texts[i]?.includes(text) || hasAmount(row);
  });
