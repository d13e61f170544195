import type { Column } from "../../core/definitions/actions";
import { invalid } from "../../core/refusal";
import type { Cell } from "../../core/table";
import { type DateOrder, dateIn } from "./dates";
import type { RawCell } from "./grid";
import type { Layout, RawColumn } from "./layout";
import { type DecimalMark, numberIn, unitOf } from "./numbers";
import type { Upload } from "./options";

export type TypedColumn = Column & { cells: Cell[] };

const NO_VALUE = /^(|-+|–|—|n\/?a|#n\/a|null|none|nan|无|無|－|لا يوجد|#[a-z/0]+[!?])$/i;
const YES = /^(true|yes|是|نعم)$/i;
const NO = /^(false|no|否|لا)$/i;

const truthIn = (cell: RawCell) => (YES.test(String(cell)) ? true : NO.test(String(cell)) ? false : undefined);

/** The column's values, if every cell that has one can be read this way. */
function readAll({ cells }: RawColumn, read: (cell: RawCell) => Cell | undefined): Cell[] | undefined {
  const values: Cell[] = [];
  for (const cell of cells) {
    const value = NO_VALUE.test(String(cell)) ? null : read(cell);
    if (value === undefined) return undefined;
    values.push(value);
  }
  return values.some((value) => value !== null) ? values : undefined;
}

/** A kind of value that can be written in two ways, such as 01/02/2024 or 1.234. */
type Convention<Way> = {
  ways: [Way, Way];
  read(cell: RawCell, way: Way): Cell | undefined;
  chosen?: Way;
  usual?: Way;
  question: string;
};

/** Reads each column that it can. One that reads both ways follows the user's choice, else the file's other columns. */
function readColumns<Way>({ columns, rowNumbers }: Layout, { ways, read, chosen, usual, question }: Convention<Way>) {
  const readings = columns.map((column) => ways.map((way) => readAll(column, (cell) => read(cell, way))));
  const shown = ways.filter((_, i) => readings.some((both) => both[i] && !both[1 - i]));
  const way = chosen ?? (shown.length === 1 ? shown[0] : usual);
  return readings.map(([first, second], i) => {
    const differing = first && second ? first.findIndex((value, row) => value !== second[row]) : -1;
    if (differing < 0) return first ?? second;
    if (way !== undefined) return way === ways[0] ? first : second;
    const { name, cells } = columns[i] as RawColumn;
    throw invalid(
      `In row ${rowNumbers[differing]}, ${name} is "${cells[differing]}", which could be ${first?.[differing]} or ${second?.[differing]}. ${question}`,
    );
  });
}

export function typedColumns(
  layout: Layout,
  { dateOrder, decimalMark, textColumns = [] }: Upload,
  delimiter?: string,
): TypedColumn[] {
  const open = {
    ...layout,
    columns: layout.columns.map((column) => (textColumns.includes(column.name) ? { ...column, cells: [] } : column)),
  };
  const numbers = readColumns<DecimalMark>(open, {
    ways: [".", ","],
    read: numberIn,
    chosen: decimalMark,
    // Where the comma is the decimal mark, spreadsheets separate values by something else.
    usual: delimiter === "," ? "." : undefined,
    question: "Choose the decimal mark.",
  });
  const dates = readColumns<DateOrder>(open, {
    ways: ["day-first", "month-first"],
    read: dateIn,
    chosen: dateOrder,
    question: "Choose whether the day or the month comes first.",
  });
  return layout.columns.map(({ name, cells }, i): TypedColumn => {
    const [asNumbers, asDates, asTruths] = [numbers[i], dates[i], readAll(open.columns[i] as RawColumn, truthIn)];
    const units = asNumbers ? [...new Set(cells.flatMap((cell) => unitOf(cell) ?? []))] : [];
    const unit = units[0] && !name.includes(units[0]) ? ` (${units[0]})` : "";
    if (asNumbers && units.length <= 1) return { name: name + unit, type: "number", cells: asNumbers };
    if (asDates) return { name, type: "date", cells: asDates };
    if (asTruths) return { name, type: "boolean", cells: asTruths };
    return { name, type: "text", cells: cells.map((cell) => (cell === "" ? null : String(cell))) };
  });
}
