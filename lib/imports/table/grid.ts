import { Refusal } from "../../core/refusal";
import { SOURCE_LIMITS } from "../../core/source-limits";

/** A cell as the file has it. An empty one is "". */
export type RawCell = string | number | boolean;

/** A row that is not empty, with the number that a spreadsheet program shows for it. */
export type Row = { number: number; cells: RawCell[] };

export type Grid = { rows: Row[]; delimiter?: string };

/** Room for titles and blank rows, so that reading can stop early in a file that is far too long. */
export const MAX_ROWS_READ = 2 * SOURCE_LIMITS.tableRows + 1000;

export const tooManyRows = (): Refusal =>
  new Refusal(
    "too_large",
    `The table has more than ${SOURCE_LIMITS.tableRows.toLocaleString("en")} rows. Split it, or use a database.`,
  );

export const filledIn = ({ cells }: Row): RawCell[] => cells.filter((cell) => cell !== "");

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
