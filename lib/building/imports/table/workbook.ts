import { type CellObject, read, SSF, utils, type WorkBook, type WorkSheet } from "@e965/xlsx";
import { invalid, messageOf } from "../../../core/errors";
import { firstFew, type Grid, MAX_ROWS_READ, type RawCell, type Row, rowsOf, tooManyRows } from "./grid";
import { isColumnHidden, isRowHidden, noteHiddenInOds } from "./hidden";
import { formatShownBy, numberReader } from "./number-formats";

/**
 * The first bytes of a zip archive (XLSX, ODS) and of an OLE file (XLS, or any workbook with a password). SheetJS would
 * read any other file as text.
 */
const SIGNATURES = ["504b", "d0cf"];

const SHOWS_NOTHING = ";;;";

/** A whole formula that sums up a range in one column. */
const COLUMN_SUM = /^(?:SUBTOTAL\(\d+[,;] *|SUM\()\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)$/i;

const DAYS_FROM_1900_TO_1904 = 1462;

export function openWorkbook(bytes: Buffer): WorkBook {
  if (!SIGNATURES.includes(bytes.toString("hex", 0, 2)))
    throw invalid("The file is not a workbook, though it is named like one. If it is text, rename it to end in .csv.");
  try {
    // SheetJS reports hidden rows and columns only with `cellStyles`.
    const book = read(bytes, {
      dense: true,
      cellNF: true,
      cellStyles: true,
      cellHTML: false,
      sheetStubs: true,
      sheetRows: MAX_ROWS_READ,
    });
    if (book.bookType === "ods") noteHiddenInOds(book, bytes);
    return book;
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

function rawCellOf(
  cell: CellObject | undefined,
  in1904: boolean,
  readNumber: ReturnType<typeof numberReader>,
): RawCell {
  if (!cell || cell.t === "z" || cell.t === "e") return "";
  const { v: value = "", w: shown = "", z: format = formatShownBy(shown) } = cell;
  if (format === SHOWS_NOTHING) return "";
  if (typeof value !== "number") return value instanceof Date ? value.toISOString() : value;
  if (SSF.is_date(format)) {
    if (!/[dy]/i.test(String(format).replace(/\[.*?\]|".*?"/g, ""))) return shown;
    return SSF.format(
      Number.isInteger(value) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss",
      value + (in1904 ? DAYS_FROM_1900_TO_1904 : 0),
    );
  }
  return readNumber(value, String(format), (cell.w ?? String(value)).trim());
}

const sumsOwnColumn = (cell: CellObject | undefined, c: number) =>
  cell?.f !== undefined && cell.f.match(COLUMN_SUM)?.[1] === utils.encode_col(c);

/** Copies a merged cell's value to each of its rows, in its first visible column. Returns each row's merged ranges. */
function unmerge(sheet: WorkSheet, lines: RawCell[][]): Row["spans"][] {
  const spans: Row["spans"][] = [];
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    const value = lines[start.r]?.[start.c] ?? "";
    let first = start.c;
    while (first < end.c && isColumnHidden(sheet, first)) first++;
    for (const [i, line] of lines.slice(start.r, end.r + 1).entries()) {
      // LibreOffice keeps what the covered cells held before.
      line.fill("", start.c, end.c + 1);
      line[first] = value;
      const own = spans[start.r + i] ?? [];
      if (end.c > first) own.push([first, end.c]);
      spans[start.r + i] = own;
    }
  }
  return spans;
}

/** Empties the hidden cells, and returns notes that list their rows and columns. */
function leaveOutHidden(sheet: WorkSheet, lines: RawCell[][]): string[] {
  const [rows, columns] = [new Set<number>(), new Set<string>()];
  for (const [r, line] of lines.entries()) {
    const isHidden = isRowHidden(sheet, r);
    for (const [c, cell = ""] of line.entries()) {
      if (cell === "" || !(isHidden || isColumnHidden(sheet, c))) continue;
      if (isHidden) rows.add(r + 1);
      else columns.add(utils.encode_col(c));
      line[c] = "";
    }
  }
  return Object.entries({ columns, rows })
    .filter(([, places]) => places.size > 0)
    .map(([kind, places]) => `Hidden ${kind} were left out: ${firstFew([...places])}.`);
}

export function readSheet(book: WorkBook, name: string): Grid {
  const sheet = book.Sheets[name] as WorkSheet;
  const in1904 = book.Workbook?.WBProps?.date1904 === true;
  const readNumber = numberReader();
  const data = dataOf(sheet);
  const lines = data.map((row, r) =>
    row.map((cell, c) => {
      if (cell?.f && (cell.t === "z" || cell.v === undefined))
        throw invalid(
          `Cell ${utils.encode_cell({ r, c })} has a formula with no result. Open the file in a spreadsheet program and save it again.`,
        );
      return rawCellOf(cell, in1904, readNumber);
    }),
  );
  const spans = unmerge(sheet, lines);
  const notes = leaveOutHidden(sheet, lines);
  const rows = rowsOf(lines.map((line) => Array.from(line, (cell = "") => cell))).map(
    (row): Row => ({ ...row, spans: spans[row.number - 1], sumsColumn: data[row.number - 1]?.some(sumsOwnColumn) }),
  );
  if (sheet["!fullref"] && rows.at(-1)?.number === MAX_ROWS_READ) throw tooManyRows();
  return { rows, notes };
}
