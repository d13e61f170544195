import type { Column } from "../../../core/definitions/actions";
import { invalid, ReinsError } from "../../../core/errors";
import type { Cell, Table } from "../../../core/tools/table";
import { typedColumns } from "./column-types";
import { readCsv } from "./csv";
import type { Grid } from "./grid";
import { layoutOf } from "./layout";
import type { Upload } from "./options";

const SAMPLE_ROWS = 20;

export type ReadTable = {
  headerRow: number;
  columns: Column[];
  rows: number;
  sample: Cell[][];
  notes: string[];
  json: string;
};

function tableIn(grid: Grid, upload: Upload): ReadTable {
  const layout = layoutOf(grid, upload.headerRow);
  const typed = typedColumns(layout, upload, grid.delimiter);
  const columns = typed.map(({ name, type }) => ({ name, type }));
  const rows = layout.rowNumbers.map((_, i) => typed.map(({ cells }) => cells[i] ?? null));
  const { headerRow, notes } = layout;
  const json = JSON.stringify({ columns, rows } satisfies Table);
  return { headerRow, notes, columns, rows: rows.length, sample: rows.slice(0, SAMPLE_ROWS), json };
}

/** A problem is returned with the workbook's sheet names, because choosing another sheet may solve it. */
export async function readTable(
  upload: Upload,
): Promise<{ sheets: string[] } & ({ table: ReadTable } | { problem: string })> {
  const bytes = Buffer.from(upload.content, "base64");
  let sheets: string[] = [];
  try {
    if (!/\.(xls[xmb]?|ods)$/i.test(upload.file))
      return { sheets, table: tableIn(readCsv(bytes, upload.encoding), upload) };
    const { openWorkbook, readSheet, sheetsOf } = await import("./workbook");
    const book = openWorkbook(bytes);
    sheets = sheetsOf(book);
    const sheet = upload.sheet ?? sheets[0];
    if (!sheet) throw invalid("The workbook is empty.");
    if (!sheets.includes(sheet)) throw invalid(`The workbook has no sheet "${sheet}". It has: ${sheets.join(", ")}.`);
    return { sheets, table: tableIn(readSheet(book, sheet), upload) };
  } catch (error) {
    if (error instanceof ReinsError) return { sheets, problem: error.message };
    throw error;
  }
}
