import { type CellObject, read, SSF, utils, type WorkBook, type WorkSheet } from "@e965/xlsx";
import { invalid, messageOf } from "../../core/refusal";
import { type Grid, MAX_ROWS_READ, type RawCell, rowsOf, tooManyRows } from "./grid";

/** How a zip archive (XLSX, ODS) and an OLE file (XLS, or any with a password) begin. The library reads anything else as text. */
const SIGNATURES = ["504b", "d0cf"];

const DAYS_FROM_1900_TO_1904 = 1462;

export function openWorkbook(bytes: Buffer): WorkBook {
  if (!SIGNATURES.includes(bytes.toString("hex", 0, 2)))
    throw invalid("The file is not a workbook, though it is named like one. If it is text, rename it to end in .csv.");
  try {
    return read(bytes, { dense: true, cellNF: true, cellHTML: false, sheetStubs: true, sheetRows: MAX_ROWS_READ });
  } catch (error) {
    if (/password|encrypt/i.test(messageOf(error)))
      throw invalid("The workbook has a password. Save a copy without one.");
    throw invalid(`The workbook is damaged: ${messageOf(error)}.`);
  }
}

const dataOf = (sheet?: WorkSheet): (CellObject | undefined)[][] =>
  Array.from(sheet?.["!data"] ?? [], (row = []) => [...row]);

/** The visible sheets that hold anything, fullest first, since a cover sheet often comes before the data. */
export const sheetsOf = ({ SheetNames, Sheets, Workbook }: WorkBook): string[] =>
  SheetNames.filter((_, i) => !Workbook?.Sheets?.[i]?.Hidden)
    .map((name) => ({
      name,
      size: dataOf(Sheets[name])
        .flat()
        .filter((cell) => cell?.v !== undefined).length,
    }))
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size)
    .map(({ name }) => name);

/** The library names no format for the dates and times that are built into East Asian Excel, but shows them like these. */
const formatShownBy = (shown: string) => (/^\d+\/\d+\/\d+$/.test(shown) ? "m/d/yy" : shown.includes(":") ? "h:mm" : "");

function rawCellOf(cell: CellObject | undefined, in1904: boolean): RawCell {
  if (!cell || cell.t === "z" || cell.t === "e") return "";
  const { v: value = "", w: shown = "", z: format = formatShownBy(shown) } = cell;
  if (typeof value !== "number") return value instanceof Date ? value.toISOString() : value;
  if (SSF.is_date(format)) {
    if (!/[dy]/i.test(String(format).replace(/\[.*?\]|".*?"/g, ""))) return shown;
    return SSF.format(
      Number.isInteger(value) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss",
      value + (in1904 ? DAYS_FROM_1900_TO_1904 : 0),
    );
  }
  // A postcode is often the number 1234 in the format 00000.
  return /^0{2,}[0\\ -]*$/.test(String(format))
    ? shown
    : Number.isInteger(value)
      ? value
      : Number(value.toPrecision(15));
}

export function readSheet(book: WorkBook, name: string): Grid {
  const sheet = book.Sheets[name] as WorkSheet;
  const in1904 = book.Workbook?.WBProps?.date1904 === true;
  const lines = dataOf(sheet).map((row, r) =>
    row.map((cell, c) => {
      if (cell?.f && (cell.t === "z" || cell.v === undefined))
        throw invalid(
          `Cell ${utils.encode_cell({ r, c })} has a formula with no result. Open the file in a spreadsheet program and save it again.`,
        );
      return rawCellOf(cell, in1904);
    }),
  );
  // A cell merged downwards holds for each of its rows.
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    if (start.c !== end.c) continue;
    for (const line of lines.slice(start.r + 1, end.r + 1)) line[start.c] = lines[start.r]?.[start.c] ?? "";
  }
  const rows = rowsOf(lines.map((line) => Array.from(line, (cell = "") => cell)));
  if (sheet["!fullref"] && rows.at(-1)?.number === MAX_ROWS_READ) throw tooManyRows();
  return { rows };
}
