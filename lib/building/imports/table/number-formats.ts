import { unitOf } from "../../../core/text/numbers";
import { FormattedNumber, type RawCell } from "./grid";

/**
 * One token of a number format: quoted text, an escaped character, a currency in brackets, an invisible directive, or
 * any other character.
 */
const PIECE = /"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(general|e[+-]|.)/gisu;
const PLACEHOLDER = /^([0#?.,/@]|general|e[+-])$/i;

type Format = { before: string; digits: string; after: string; isPercent: boolean };

/** The part of a format that is for positive numbers. Any text among its digits shows as "-". */
function parseFormat(code: string): Format {
  const format = { before: "", digits: "", after: "", isPercent: false };
  for (const [, quoted, escaped, currency, bare] of code.matchAll(PIECE)) {
    if (bare === ";") break;
    if (bare === "%") format.isPercent = true;
    if (bare && PLACEHOLDER.test(bare) && (format.after === "" || /[0#?]/.test(bare))) {
      format.digits += (format.after ? "-" : "") + bare;
      format.after = "";
    } else format[format.digits ? "after" : "before"] += quoted ?? escaped ?? currency ?? bare ?? "";
  }
  return format;
}

const withoutSigns = (text: string) => text.replace(/[()+\-\p{Bidi_Control}]/gu, "").trim();

function readerOf(code: string): (value: number, shown: string) => RawCell {
  const { before, digits, after, isPercent } = parseFormat(code);
  const [prefix, suffix] = [withoutSigns(before), withoutSigns(after)];
  // A postcode, a phone number or INV-0042 is often stored as a number with a format. Its displayed text is the value.
  const isCode = !/[.,/]/.test(digits) && (/^00|-/.test(digits) || (prefix !== "" && !unitOf(prefix)));
  if (isCode || digits === "") return (_, shown) => shown;
  // With a comma after its digits a format counts in thousands, so its "K" is not the unit of the value.
  const isScaled = /,$|,\./.test(digits);
  const unit = (isScaled ? unitOf(prefix + suffix) : `${prefix} ${suffix}`.trim()) || undefined;
  return (value, shown) => {
    const amount = withoutRoundingError(isPercent ? value * 100 : value);
    return unit === undefined && shown === String(amount) ? amount : new FormattedNumber(amount, unit, shown);
  };
}

/** Spreadsheets show 15 digits, which hides binary rounding. */
const withoutRoundingError = (value: number) => (Number.isInteger(value) ? value : Number(value.toPrecision(15)));

/** Returns a function that reads a number by its format. Parsed formats are cached, since a sheet has few. */
export function numberReader(): (value: number, code: string, shown: string) => RawCell {
  const readers = new Map<string, ReturnType<typeof readerOf>>();
  return (value, code, shown) => {
    if (/^(general|@|)$/i.test(code)) return withoutRoundingError(value);
    const read = readers.get(code) ?? readerOf(code);
    readers.set(code, read);
    return read(value, shown);
  };
}

/**
 * Guesses a cell's format from its displayed text. SheetJS gives no format for the dates and times that are built into
 * East Asian Excel, or for a format that an ODS file sets on a whole column.
 */
export function formatShownBy(shown: string): string {
  if (/^\d+\/\d+\/\d+$/.test(shown)) return "m/d/yy";
  if (shown.includes(":")) return "h:mm";
  const [, before = "", digits, after = ""] = shown.match(/^([^\d"]*)(\d.*\d|\d)([^\d"]*)$/) ?? [];
  if (digits === undefined || /^-?([1-9]\d*|0)$|E[+-]\d+$/.test(shown)) return "";
  const placeholders = /^0\d/.test(digits) || /\d-\d/.test(digits) ? "00" : /\D/.test(digits) ? "0.0" : "0";
  return `"${before}"${placeholders}"${after}"`.replace("%", '"%"');
}
