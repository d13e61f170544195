import { ReinsError } from "../../../core/errors";
import { SOURCE_LIMITS } from "../../../core/limits";
import { type DecimalMark, numberIn } from "../../../core/text/numbers";

/** A workbook's number whose displayed text differs from its stored value: 15%, $12.50 or 1.10. */
export class FormattedNumber {
  constructor(
    readonly value: number,
    readonly unit: string | undefined,
    readonly shown: string,
  ) {}

  toString(): string {
    return this.shown;
  }
}

/** A cell as the file has it. An empty one is "". */
export type RawCell = string | number | boolean | FormattedNumber;

/** A row that is not empty, with the number that a spreadsheet program shows for it. */
export type Row = {
  number: number;
  cells: RawCell[];
  /** The first and last column of each merged cell. Only the first holds its value. */
  spans?: [number, number][];
  /** One of its formulas sums up its own column. */
  sumsColumn?: boolean;
};

export type Grid = { rows: Row[]; delimiter?: string; notes?: string[] };

/** Reading stops after this many rows. It is above the row limit, to leave room for titles and blank rows. */
export const MAX_ROWS_READ = 2 * SOURCE_LIMITS.tableRows + 1000;

export const tooManyRows = (): ReinsError =>
  new ReinsError(
    "too_large",
    `The table has more than ${SOURCE_LIMITS.tableRows.toLocaleString("en")} rows. Split it, or use a database.`,
  );

export const filledIn = ({ cells }: Row): RawCell[] => cells.filter((cell) => cell !== "");

export function numberOf(cell: RawCell, mark: DecimalMark): number | undefined {
  if (typeof cell === "string") return numberIn(cell, mark);
  return cell instanceof FormattedNumber ? cell.value : typeof cell === "number" ? cell : undefined;
}

export const isLabel = (cell: RawCell): boolean =>
  typeof cell === "string" && /\p{L}/u.test(cell) && (numberIn(cell, ".") ?? numberIn(cell, ",")) === undefined;

export const hasDigit = (cell?: RawCell): boolean => /\p{Nd}/u.test(String(cell));

/** The first few of many, for a note. */
export const firstFew = (items: (string | number)[]): string =>
  items.slice(0, 10).join(", ") + (items.length > 10 ? ` and ${items.length - 10} more` : "");

export function rowsOf(lines: RawCell[][]): Row[] {
  const tidy = (cell: RawCell) =>
    typeof cell === "string"
      ? cell
          .replace(/\u200b/g, "")
          .trim()
          .normalize()
      : cell;
  return lines.map((cells, i) => ({ number: i + 1, cells: cells.map(tidy) })).filter((row) => filledIn(row).length > 0);
}
