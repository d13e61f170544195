import { CFB, utils, type WorkBook, type WorkSheet } from "@e965/xlsx";
import { MAX_ROWS_READ } from "./grid";

const ODS_TAG = /<\/?table:(table|table-column|table-row|table-row-group)(?=[\s/>])[^<>]*>/g;

/** SheetJS does not read which rows and columns an ODS file hides. This adds them in the form that it uses for XLSX. */
export function noteHiddenInOds(book: WorkBook, bytes: Buffer): void {
  const content = Buffer.from(CFB.find(CFB.read(bytes, { type: "buffer" }), "/content.xml").content).toString();
  const sheets = book.SheetNames.map((name) => book.Sheets[name] as WorkSheet);
  let [rows, columns, level]: [object[], object[], number] = [[], [], 0];
  for (const [tag, name] of content.matchAll(ODS_TAG)) {
    const closes = tag.startsWith("</");
    if (name === "table-row-group") level += closes ? -1 : 1;
    else if (name === "table" && closes) {
      Object.assign(sheets.shift() ?? {}, { "!rows": rows, "!cols": columns });
      [rows, columns] = [[], []];
    } else if (name !== "table" && !closes) {
      const visibility = tag.match(/table:visibility="(\w+)"/)?.[1] ?? "visible";
      const state = { hidden: visibility !== "visible", level: visibility === "filter" ? 1 : level };
      const list = name === "table-row" ? rows : columns;
      const end = Math.min(MAX_ROWS_READ, list.length + Number(tag.match(/-repeated="(\d+)"/)?.[1] ?? 1));
      while (list.length < end) list.push(state);
    }
  }
}

export function isColumnHidden(sheet: WorkSheet, column: number): boolean {
  const { hidden, width } = sheet["!cols"]?.[column] ?? {};
  return hidden === true || width === 0;
}

/** Rows that a filter or a collapsed group hides do not count as hidden: they still belong to the table. */
export function isRowHidden(sheet: WorkSheet, row: number): boolean {
  const { hidden, level } = sheet["!rows"]?.[row] ?? {};
  if (!hidden || level) return false;
  const filtered = sheet["!autofilter"] && utils.decode_range(sheet["!autofilter"].ref);
  return !filtered || row <= filtered.s.r || row > filtered.e.r;
}
