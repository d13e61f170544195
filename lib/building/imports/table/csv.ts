import Papa from "papaparse";
import { invalid } from "../../../core/errors";
import { unfenced } from "../../../core/text/unfenced";
import { type Grid, MAX_ROWS_READ, rowsOf, tooManyRows } from "./grid";

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;

/** Excel's "Unicode Text" is UTF-16, and begins with a mark that says so. */
const markedEncoding = ([first, second]: Uint8Array) =>
  first === 0xff && second === 0xfe ? "utf-16le" : first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";

function decode(bytes: Uint8Array, encoding: string = markedEncoding(bytes)): string {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // As a stream, because Node otherwise reads Windows-1252 as Latin-1, which has no euro sign.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    throw invalid(
      `The file is not ${encoding.toUpperCase()} text. Choose its encoding, or save it as "CSV UTF-8" or XLSX.`,
    );
  }
}

/** The delimiter that splits the most rows, most evenly. A title above the table misleads the parser's own guess. */
function delimiterOf(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLE_ROWS, skipEmptyLines: true });
    const widths = data.map((cells) => cells.length).filter((width) => width > 1);
    const even = Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
    return widths.length * 4 > data.length ? widths.length + even : 0;
  });
  return Math.max(...scores) > 0 ? (DELIMITERS[scores.indexOf(Math.max(...scores))] as string) : ",";
}

export function readCsv(bytes: Uint8Array, encoding?: string): Grid {
  const whole = unfenced(decode(bytes, encoding).replace(/\r\n?/g, "\n"));
  if (whole.includes("\0"))
    throw invalid('The file is not plain text. Choose its encoding, or save it as "CSV UTF-8" or XLSX.');
  const [hint = "", declared] = whole.match(/^"?sep=(.)"?\n/) ?? [];
  const text = whole.slice(hint.length);
  const delimiter = declared ?? delimiterOf(text);
  // People type a space after the delimiter, which would turn the quotes that follow into text.
  const spaced = new RegExp(
    `(?<=^|[${delimiter}])"(?:[^"]|"")*"|(?<=[${delimiter}]) +("(?:[^"]|"")*")(?= *(?:[${delimiter}]|$))`,
    "gm",
  );
  const { data, errors, meta } = Papa.parse<string[]>(
    text.includes(`${delimiter} "`) ? text.replace(spaced, (field, quoted) => quoted ?? field) : text,
    { delimiter, newline: "\n", preview: MAX_ROWS_READ },
  );
  const broken = errors.find(({ type }) => type === "Quotes");
  if (broken) throw invalid(`Row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed properly.`);
  const rows = rowsOf(data.map((cells) => cells.map((cell) => cell.replace(/^="(.*)"$/, "$1"))));
  if (meta.truncated && data.length >= MAX_ROWS_READ && /[^\s,;|]/.test(text.slice(meta.cursor))) throw tooManyRows();
  return { rows, delimiter };
}
