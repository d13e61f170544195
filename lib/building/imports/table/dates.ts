import { withAsciiForms } from "../../../core/text/spelling";
import type { Cell } from "../../../core/tools/table";
import type { RawCell } from "./grid";

export type DateOrder = "day-first" | "month-first";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME = /[T,،\s]+([上下]午)?\s*(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([ap]m|ص|م)?\s*(Z|[+-]\d\d:?\d\d)?$/i;
const AFTERNOON = /pm|م|下午/i;

/** Such a year is most likely in the Hijri calendar, and would compare wrongly with Gregorian dates. */
const HIJRI_YEAR = /^1[34]\d\d$/;

/** A two-digit year is the latest one that is at most this far ahead, as Java reads it. */
const YEARS_AHEAD = 20;
const BIRTH = /birth|\bborn\b|\bdob\b|geburt|geboren|naissance|nacimiento|nascita|出生|生日|ميلاد/i;

/** The latest year that a two-digit year can mean in this column. A date of birth is never in the future. */
export const latestYearIn = (columnName: string): number =>
  new Date().getFullYear() + (BIRTH.test(columnName) ? 0 : YEARS_AHEAD);

const YEAR_FIRST = /^(?<year>\d{4})[-/.年](?<month>\d\d?)[-/.月](?<day>\d\d?)日?$/;
const DOTTED = /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4}|(?<=^.{6})\d\d)$/;
const DAY_THEN_NAME = /^(?<day>\d\d?)(st|nd|rd|th)?[ -](?<month>[a-z]{3,9})\.?,?[ -](?<year>\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(st|nd|rd|th)?,? (?<year>\d{4})$/i;
const BY_ORDER: Record<DateOrder, RegExp> = {
  "day-first": /^(?<day>\d\d?)[/-](?<month>\d\d?)[/-](?<year>\d{4}|(?<=\/)\d\d)$/,
  "month-first": /^(?<month>\d\d?)[/-](?<day>\d\d?)[/-](?<year>\d{4}|(?<=\/)\d\d)$/,
};

const padded = (part: number | string) => String(part).padStart(2, "0");

function timeIn([, halfBefore, hour, minute, second = "00", half = halfBefore, zone = ""]: RegExpMatchArray): string {
  const hours = half ? (Number(hour) % 12) + (AFTERNOON.test(half) ? 12 : 0) : Number(hour);
  return ` ${padded(hours)}:${minute}:${second}${zone}`;
}

/** As ISO text, with any time of day as it was written, never shifted to another zone. */
export function dateIn(cell: RawCell, order: DateOrder, latestYear: number): string | undefined {
  if (typeof cell !== "string") return undefined;
  const written = withAsciiForms(cell);
  const time = written.match(TIME);
  const text = written.slice(0, time?.index);
  const shape = [YEAR_FIRST, DOTTED, BY_ORDER[order], DAY_THEN_NAME, NAME_THEN_DAY].find((other) => other.test(text));
  const { year = "", month = "", day = "" } = shape?.exec(text)?.groups ?? {};
  const fullYear = year.length === 2 ? latestYear - ((latestYear - Number(year)) % 100) : year;
  const date = `${fullYear}-${padded(Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1)}-${padded(day)}`;
  if (!shape || HIJRI_YEAR.test(year) || new Date(date).getUTCDate() !== Number(day)) return undefined;
  return date + (time ? timeIn(time) : "");
}

const NAMES_A_DATE = /(?<!\bto[ -])\bdate$|^date\b|datum$|^fecha\b|日期$/i;
const SERIAL_OF_1970 = 25_569;
const DAY_MS = 86_400_000;

/** From 1927 to 2091. */
const isSerial = (cell: Cell) => typeof cell === "number" && Number.isInteger(cell) && cell > 10_000 && cell < 70_000;

/**
 * A date without its format is a count of days, such as 46460. Only the column's name shows that it is not an amount.
 */
export function datesOfSerials(columnName: string, numbers: Cell[]): Cell[] | undefined {
  if (!NAMES_A_DATE.test(columnName.replaceAll("_", " ")) || !numbers.every((cell) => cell === null || isSerial(cell)))
    return undefined;
  return numbers.map((cell) => cell && new Date((Number(cell) - SERIAL_OF_1970) * DAY_MS).toISOString().slice(0, 10));
}
