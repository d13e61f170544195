import type { Column } from "../../../core/definitions/actions";
import { invalid } from "../../../core/errors";
import { type DecimalMark, unitOf } from "../../../core/text/numbers";
import { uniqueName } from "../../../core/text/unique-name";
import type { Cell } from "../../../core/tools/table";
import { type DateOrder, dateIn, datesOfSerials, latestYearIn } from "./dates";
import { FormattedNumber, hasDigit, numberOf, type RawCell } from "./grid";
import type { Layout, RawColumn } from "./layout";
import type { Upload } from "./options";

export type TypedColumn = Column & { cells: Cell[] };

const NO_VALUE = /^(|-+|–|—|n\/?a|#n\/a|null|none|nan|无|無|－|لا يوجد|#[a-z/0]+[!?])$/i;
const YES = /^(true|yes|是|نعم)$/i;
const NO = /^(false|no|否|لا)$/i;

const NUMBERED = /\b(version|release|revision|build|firmware|section|chapter|clause)s?( n(o\.?|umber))?$|版本$/i;
const DOTTED = /^\d+\.\d+$/;

/** Once a column has this many more remarks than values, it is text, and the rest of it is not read. */
const CLEARLY_TEXT = 1000;

const booleanIn = (cell: RawCell) => (YES.test(String(cell)) ? true : NO.test(String(cell)) ? false : undefined);
const isEmpty = (cell: RawCell) => typeof cell === "string" && NO_VALUE.test(cell);

/** Words, such as "TBD" or "about 20", where a number or a date was expected. */
const isRemark = (cell: RawCell) => typeof cell === "string" && (!hasDigit(cell) || /^\p{L}{2,}\.? /u.test(cell));

/** The column's values, if `read` can parse every cell that is not empty. A minority of remarks is allowed. */
function readAll(cells: RawCell[], read: (cell: RawCell) => Cell | undefined): Cell[] | undefined {
  const values: Cell[] = [];
  let [readable, remarks] = [0, 0];
  for (const cell of cells) {
    const value = isEmpty(cell) ? null : read(cell);
    if (value === undefined && !isRemark(cell)) return undefined;
    if (value === undefined) remarks++;
    else if (value !== null) readable++;
    if (remarks > readable + CLEARLY_TEXT) return undefined;
    values.push(value ?? null);
  }
  return readable > remarks ? values : undefined;
}

/** Whether a column holds version or section numbers. Those stay text, because 1.10 is not 1.1. */
function isNumbering({ name, cells }: RawColumn, isWorkbook: boolean): boolean {
  const ending = cells.map(String).filter((text) => text.endsWith("0") && /^\d+\.\d+0$/.test(text));
  if (ending.length === 0) return false;
  if (NUMBERED.test(name)) return true;
  const texts = new Set(cells.filter((cell) => typeof cell === "string"));
  if (!ending.some((text) => texts.has(text))) return false;
  // In a workbook, these cells were stored as text on purpose, and amounts would all have the same number of decimals.
  const lengths = new Set(
    cells
      .map(String)
      .filter((text) => DOTTED.test(text))
      .map((text) => text.split(".")[1]?.length),
  );
  return isWorkbook ? lengths.size > 1 : ending.some((text) => texts.has(text.slice(0, -1)));
}

/** The unit of a column of numbers: "" if it has none, and undefined if its cells disagree. */
function unitIn(cells: RawCell[], values: Cell[]): string | undefined {
  const units = new Set<string>();
  let hasFraction = false;
  for (const [i, cell] of cells.entries()) {
    const value = values[i];
    if (typeof value !== "number") continue;
    const unit = cell instanceof FormattedNumber ? cell.unit : typeof cell === "string" ? unitOf(cell) : undefined;
    if (unit) units.add(unit);
    else hasFraction ||= value !== 0 && Math.abs(value) <= 1;
  }
  // Beside 15%, a bare 0.2 may be 20% or 0.2%.
  return units.size > 1 || (units.has("%") && hasFraction) ? undefined : ([...units][0] ?? "");
}

/** "Weight in g" names the unit g, and "Weight" does not. */
const namesUnit = (name: string, unit: string) =>
  /^[a-z]+$/i.test(unit) ? name.split(/[^\p{L}]+/u).includes(unit) : name.includes(unit);

/** A kind of value that can be written in two ways, such as 01/02/2024 or 1.234. */
type Convention<Way> = {
  ways: [Way, Way];
  reader(way: Way, columnName: string): (cell: RawCell) => Cell | undefined;
  chosen?: Way;
  usual?: Way;
  advice: string;
};

/** Parses each column that it can. An ambiguous column follows the user's choice, or else the file's other columns. */
function readColumns<Way>({ columns, rowNumbers }: Layout, { ways, reader, chosen, usual, advice }: Convention<Way>) {
  const readings = columns.map(({ name, cells }) => ways.map((way) => readAll(cells, reader(way, name))));
  const shown = ways.filter((_, i) => readings.some((both) => both[i] && !both[1 - i]));
  const way = chosen ?? (shown.length === 1 ? shown[0] : usual);
  return readings.map(([first, second], i) => {
    const differing = first && second ? first.findIndex((value, row) => value !== second[row]) : -1;
    if (differing < 0) return first ?? second;
    if (way !== undefined) return way === ways[0] ? first : second;
    const { name, cells } = columns[i] as RawColumn;
    throw invalid(
      `In row ${rowNumbers[differing]}, ${name} is "${cells[differing]}", which could be ${first?.[differing]} or ${second?.[differing]}. ${advice}`,
    );
  });
}

export function typedColumns(
  layout: Layout,
  { dateOrder, decimalMark, textColumns = [] }: Upload,
  delimiter?: string,
): TypedColumn[] {
  const staysText = (column: RawColumn) => textColumns.includes(column.name) || isNumbering(column, !delimiter);
  const open = {
    ...layout,
    columns: layout.columns.map((column) => (staysText(column) ? { ...column, cells: [] } : column)),
  };
  const numbers = readColumns<DecimalMark>(open, {
    ways: [".", ","],
    reader: (mark) => (cell) => numberOf(cell, mark),
    chosen: decimalMark,
    // Where the comma is the decimal mark, spreadsheets separate values by something else.
    usual: delimiter === "," ? "." : undefined,
    advice: "Choose the decimal mark.",
  });
  const dates = readColumns<DateOrder>(open, {
    ways: ["day-first", "month-first"],
    reader(order, columnName) {
      const latestYear = latestYearIn(columnName);
      return (cell) => dateIn(cell, order, latestYear);
    },
    chosen: dateOrder,
    advice: "Choose whether the day or the month comes first.",
  });
  const isTaken = (name: string) => layout.columns.some((column) => column.name === name);
  return layout.columns.flatMap(({ name, cells }, i): TypedColumn[] => {
    // A column has one type, so its remarks get a column beside it.
    function withRemarks(column: TypedColumn): TypedColumn[] {
      const remarks = cells.map((cell, row) => (column.cells[row] === null && !isEmpty(cell) ? String(cell) : null));
      if (remarks.every((remark) => remark === null)) return [column];
      return [column, { name: uniqueName(`${name} (note)`, isTaken), type: "text", cells: remarks }];
    }
    const [asNumbers, asDates] = [numbers[i], dates[i]];
    const days = asNumbers && datesOfSerials(name, asNumbers);
    const unit = asNumbers && unitIn(cells, asNumbers);
    if (days && unit === "") return withRemarks({ name, type: "date", cells: days });
    if (asNumbers && unit !== undefined)
      return withRemarks({
        name: namesUnit(name, unit) ? name : uniqueName(`${name} (${unit})`, isTaken),
        type: "number",
        cells: asNumbers,
      });
    if (asDates) return withRemarks({ name, type: "date", cells: asDates });
    const isBoolean = cells.every((cell) => isEmpty(cell) || booleanIn(cell) !== undefined);
    const asBooleans = isBoolean && readAll((open.columns[i] as RawColumn).cells, booleanIn);
    if (asBooleans) return [{ name, type: "boolean", cells: asBooleans }];
    return [{ name, type: "text", cells: cells.map((cell) => (cell === "" ? null : String(cell))) }];
  });
}
