import { normalizedForSearch } from "../../../core/text/spelling";
import { filledIn, isLabel, numberOf, type Row } from "./grid";

/** These are matched against folded text. */
const TOTAL_WORD =
  /\b(grand total|totals?|sum|result|summe|gesamt(summe|ergebnis)?|ergebnis|totaal|totale)\b|итого?|[合总總]\s*[计計]|[汇彙][总總]|(ال)?(اجمالي|مجموع)( الكلي| العام)?/;
const SUBTOTAL_WORD = /\b(sub[ -]?totals?|sous-total|zwischensumme|subtotaal|subtotale)\b|小\s*[计計]|المجموع الفرعي/;

/** A total can cover the rows since any of this many earlier ones, or the whole table. */
const LEVELS = 50;
const ROUNDING = 0.011;

const labelOf = (row: Row) => normalizedForSearch(String(row.cells.find(isLabel) ?? ""));
const without = (word: RegExp, label: string) => label.replace(word, "").replace(/^[\s:-]+|[\s:-]+$/g, "");

const isOnly = (word: RegExp, row: Row) =>
  word.test(labelOf(row)) && without(word, labelOf(row)) === "" && filledIn(row).filter(isLabel).length === 1;

/**
 * Whether the row starts with a word like "Total" and has no other text. At the end of a table, that makes it a total.
 */
export const isBareTotal = (row: Row): boolean => isLabel(filledIn(row)[0] ?? "") && isOnly(TOTAL_WORD, row);

function saysTotal(row: Row): boolean {
  const label = labelOf(row);
  return TOTAL_WORD.test(label) || SUBTOTAL_WORD.test(label);
}

/** The number of records so far, and each column's sum, once for each decimal mark. */
type Tally = { count: number; sums: number[] };

const amountsIn = ({ cells }: Row) => cells.flatMap((cell) => [numberOf(cell, "."), numberOf(cell, ",")]);

function addsUp(row: Row, last: Row, now: Tally, since: Tally): boolean {
  const count = now.count - since.count;
  const name = without(TOTAL_WORD, without(SUBTOTAL_WORD, labelOf(row)));
  const namesGroup = name === "" || last.cells.some((cell) => normalizedForSearch(String(cell)) === name);
  // One matching sum may be chance, so a record such as "Colgate Total" counts as a total only with more evidence.
  if (count === 0 || !(namesGroup || (count > 1 && filledIn(row).length < filledIn(last).length))) return false;
  const matches = amountsIn(row).flatMap((amount, i) =>
    amount ? Math.abs((now.sums[i] ?? 0) - (since.sums[i] ?? 0) - amount) < ROUNDING : [],
  );
  return matches.includes(true) && (count > 1 || !matches.includes(false));
}

/** The rows that sum up others: by their formulas, or by their labels and their numbers together. */
export function totalsIn(rows: Row[]): Set<Row> {
  if (!rows.some(saysTotal)) return new Set(rows.filter((row) => row.sumsColumn));
  const totals = new Set<Row>();
  const now: Tally = { count: 0, sums: [] };
  const starts = [structuredClone(now)];
  let last: Row | undefined;
  for (const row of rows) {
    const hasAmount = () => amountsIn(row).some((amount) => amount !== undefined);
    const isSum = (since: Tally) => last !== undefined && addsUp(row, last, now, since);
    if (row.sumsColumn || (saysTotal(row) && ((isOnly(SUBTOTAL_WORD, row) && hasAmount()) || starts.some(isSum)))) {
      totals.add(row);
      if (starts.push(structuredClone(now)) > LEVELS) starts.splice(1, 1);
      continue;
    }
    for (const [i, amount = 0] of amountsIn(row).entries()) now.sums[i] = (now.sums[i] ?? 0) + amount;
    now.count++;
    last = row;
  }
  return totals;
}
