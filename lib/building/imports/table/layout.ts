import { invalid } from "../../../core/errors";
import { SOURCE_LIMITS } from "../../../core/limits";
import { uniqueName } from "../../../core/text/unique-name";
import { filledIn, firstFew, type Grid, hasDigit, isLabel, type RawCell, type Row, tooManyRows } from "./grid";
import { isBareTotal, totalsIn } from "./totals";

const SAMPLE_ROWS = 50;

export type RawColumn = { name: string; cells: RawCell[] };
export type Layout = { headerRow: number; columns: RawColumn[]; rowNumbers: number[]; notes: string[] };

/** The first row that is nearly as wide as the table. A line such as "Exported: 3 May" above it is not. */
function headerIn(rows: Row[]): Row | undefined {
  const sample = rows.slice(0, SAMPLE_ROWS);
  const width = Math.max(...sample.map((row) => filledIn(row).length));
  return sample.find((row, i) => {
    const cells = filledIn(row);
    if (cells.length === width) return true;
    // A line of group titles, such as "Address" over "Street" and "City", has the real names below it.
    const [below, further] = [sample[i + 1], sample[i + 2]].map((other) => (other ? filledIn(other) : []));
    // A name whose cell is merged across both lines is another sign of group titles.
    const isMergedDown =
      row.spans?.length && row.cells.some((cell, c) => cell !== "" && cell === sample[i + 1]?.cells[c]);
    if (below?.length === width && below.every(isLabel) && (isMergedDown || !further?.every(isLabel))) return false;
    const standsApart = sample[i + 1]?.number !== row.number + 1 || /^#|[:：]$/.test(String(cells[0]));
    // A table that was saved with its index has no name for its first column.
    const lacksCorner = row.cells[0] === "" && cells.length === width - 1;
    return !standsApart && (lacksCorner || (cells.length > width / 2 && cells.every(isLabel)));
  });
}

/** A total, or a remark set off below the table, is not a record. */
function isFooter(row: Row, above: Row | undefined, width: number): boolean {
  const cells = filledIn(row);
  if (width > 1 && isBareTotal(row)) return true;
  return (
    width > 2 && cells.length === 1 && isLabel(cells[0] ?? "") && above !== undefined && row.number > above.number + 1
  );
}

/** Whether a row holds units, such as "kg, EUR": it has no digits, and its cells are only above numeric columns. */
function isUnits(first: Row, others: Row[]): boolean {
  const isOverNumbers = (column: number) =>
    others.some(({ cells }) => hasDigit(cells[column])) && !others.some(({ cells }) => isLabel(cells[column] ?? ""));
  return others.length > 0 && first.cells.every((cell, i) => cell === "" || (!hasDigit(cell) && isOverNumbers(i)));
}

const quoted = (row: Row) => `Row ${row.number}, "${filledIn(row).join(" ").slice(0, 60)}",`;

/** A merged cell's value applies to each column that it covers, unless it is the row's only value, like a heading. */
function cellAt(row: Row | undefined, column: number): RawCell {
  const [first] = row?.spans?.find(([from, to]) => from < column && column <= to) ?? [];
  return (row && first !== undefined && filledIn(row).length > 1 ? row.cells[first] : row?.cells[column]) ?? "";
}

/** Repeated names get the merged title above them as a prefix: Q1 under 2026 becomes "2026 Q1". */
function labelsOf(columns: number[], header: Row | undefined, titles: Row | undefined): string[] {
  const textAt = (row: Row | undefined, i: number) => String(cellAt(row, i)).replace(/\s+/g, " ");
  const labels = columns.map((i) => textAt(header, i));
  return columns.map((i, place) => {
    const label = labels[place] as string;
    const isGrouped = titles?.spans?.some(([from, to]) => from <= i && i <= to) && filledIn(titles).length > 1;
    const repeats = labels.indexOf(label) !== labels.lastIndexOf(label);
    return (isGrouped && repeats ? `${textAt(titles, i)} ${label}`.trim() : label) || `Column ${place + 1}`;
  });
}

/** Finds the table in a grid: its header, its records and its columns. */
export function layoutOf({ rows, delimiter, notes: known = [] }: Grid, chosen?: number): Layout {
  if (rows.length === 0) throw invalid("The file is empty.");
  const header = chosen === undefined ? headerIn(rows) : rows.find(({ number }) => number === chosen);
  if (chosen && !header) throw invalid(`Row ${chosen} is empty, so it cannot hold the column names.`);
  const headerRow = header?.number ?? 0;
  const heading = header && filledIn(header).join("\n");
  const below = rows.filter((row) => row.number > headerRow && filledIn(row).join("\n") !== heading);
  const above = rows.filter(({ number }) => number < headerRow);
  const notes = [
    ...known,
    ...above.slice(0, 5).map((row) => `${quoted(row)} is above the column names and was left out.`),
  ];
  const totals = totalsIn(below);
  if (totals.size > 0)
    notes.push(`Rows that total others were left out: ${firstFew([...totals].map(({ number }) => number))}.`);
  const records = below.filter((row) => !totals.has(row));
  if (header && chosen === undefined && !filledIn(header).every(isLabel))
    notes.push(`${quoted(header)} was taken for the column names. If it is data, set the row of names to 0.`);
  if (header && records[0] && isUnits(records[0], records.slice(1, SAMPLE_ROWS)))
    notes.push(`${quoted(records.shift() as Row)} holds units and was left out.`);
  while (records.length > 1 && isFooter(records.at(-1) as Row, records.at(-2), header?.cells.length ?? 0))
    notes.push(`${quoted(records.pop() as Row)} is a total or a remark and was left out.`);
  if (records.length === 0) throw invalid("The file has column names, but no rows below them.");
  if (records.length > SOURCE_LIMITS.tableRows) throw tooManyRows();

  const overlong = delimiter && header && records.find(({ cells }) => cells.slice(header.cells.length).some(Boolean));
  if (overlong)
    throw invalid(
      `Row ${overlong.number} has more values than row ${headerRow} has column names. A value that holds "${delimiter}" needs quotes around it.`,
    );

  const used = new Set<number>();
  for (const { cells } of [...(header ? [header] : []), ...records])
    for (const [i, cell] of cells.entries()) if (cell !== "") used.add(i);
  if (used.size > SOURCE_LIMITS.tableColumns)
    throw invalid(`The table has more than ${SOURCE_LIMITS.tableColumns} columns.`);
  const columns: RawColumn[] = [];
  const places = [...used].sort((a, b) => a - b);
  const labels = labelsOf(places, header, above.at(-1));
  for (const i of places) {
    const name = uniqueName(labels[columns.length] as string, (other) =>
      columns.some((column) => column.name === other),
    );
    columns.push({ name, cells: records.map((row) => cellAt(row, i)) });
  }
  return { headerRow, columns, rowNumbers: records.map(({ number }) => number), notes };
}
