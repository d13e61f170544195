import { invalid } from "../../../core/errors";
import { asText, isObject, type Json } from "../../../core/json/json";
import { normalizedForSearch } from "../../../core/text/spelling";

const FIELDS_NAMED = 40;

const CONDITION = /^\s*([^=!<>]+?)\s*(==?|!=|<=?|>=?)\s*(.*?)\s*$/s;
/** An "and" inside a value, as in "Research and Development", is not followed by a comparison. */
const AND = /\s(?:and|&&)\s(?=\s*[^\s=!<>]+\s*(?:[=<>]|!=))/i;

const unquoted = (text: string) => text.replace(/^(["'])(.*)\1$/s, "$2");

/** The values of a field such as `labels.name`, which may lead through lists. */
function valuesAt(value: Json, field: string): Json[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, field));
  if (!isObject(value)) return [];
  if (Object.hasOwn(value, field)) return [value[field] as Json];
  const dot = field.indexOf(".");
  const key = field.slice(0, dot);
  return dot > 0 && Object.hasOwn(value, key) ? valuesAt(value[key] as Json, field.slice(dot + 1)) : [];
}

const leavesOf = (value: Json): Json[] =>
  typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [value];

/** A misspelt field would match nothing, and the model would report that there are none. */
function checkField(rows: Json[], field: string): void {
  if (rows.length === 0 || rows.some((row) => valuesAt(row, field).length > 0)) return;
  const names = isObject(rows[0]) ? Object.keys(rows[0]).slice(0, FIELDS_NAMED) : [];
  throw invalid(
    `No row has the field "${field}". ${names.length > 0 ? `The fields are: ${names.join(", ")}.` : 'Use "search".'}`,
  );
}

const isNumber = (text: string) => /^-?\d+(\.\d+)?$/.test(text);

/** Negative, zero or positive. NaN if a number is compared with text that is not a number. */
function compare(value: Json, wanted: string): number {
  const text = normalizedForSearch(asText(value));
  if (text === wanted) return 0;
  if (value === null) return Number.NaN;
  if (typeof value === "number") return isNumber(wanted) ? value - Number(wanted) : Number.NaN;
  // A string of digits is often an id, so two of them are equal only if every digit is.
  if (isNumber(wanted)) return isNumber(text) ? Number(text) - Number(wanted) || (text < wanted ? -1 : 1) : Number.NaN;
  return text < wanted ? -1 : 1;
}

function conditionOf(rows: Json[], condition: string): (row: Json) => boolean {
  const [, name, operator = "", given = ""] = CONDITION.exec(condition) ?? [];
  if (!name) throw invalid('Write "where" as field=value. It also takes !=, <, <=, > and >=, joined by "and".');
  if (/\s(or|\|\|)\s+[^\s=!<>]+\s*([=<>]|!=)/i.test(given))
    throw invalid('"where" has no "or". Make one call for each case.');
  const field = unquoted(name);
  checkField(rows, field);
  const wanted = normalizedForSearch(unquoted(given));
  const holds = (order: number) =>
    order === 0 ? operator.includes("=") : operator.startsWith(order < 0 ? "<" : ">") && !Number.isNaN(order);
  const orders = (row: Json) =>
    valuesAt(row, field)
      .flatMap(leavesOf)
      .map((value) => compare(value, wanted));
  return operator === "!=" ? (row) => !orders(row).includes(0) : (row) => orders(row).some(holds);
}

export const searchTermsOf = (search = ""): string[] => search.match(/[^\s"]+/g) ?? [];

export function rowFilter(
  rows: Json[],
  { where, search }: { where?: string; search?: string },
): (row: Json) => boolean {
  const tests = where?.trim() ? where.split(AND).map((condition) => conditionOf(rows, condition)) : [];
  const words = searchTermsOf(search).map(normalizedForSearch);
  if (words.length > 0)
    tests.push((row) => {
      const text = normalizedForSearch(leavesOf(row).join("\n"));
      return words.every((word) => text.includes(word));
    });
  return (row) => tests.every((passes) => passes(row));
}

/** Keeps only the given fields, without changing the nesting. */
function pick(value: Json, fields: string[]): Json {
  if (Array.isArray(value)) return value.map((item) => pick(item, fields));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => {
      if (fields.includes(key)) return [[key, item]];
      const inner = fields.filter((field) => field.startsWith(`${key}.`)).map((field) => field.slice(key.length + 1));
      return inner.length > 0 ? [[key, pick(item, inner)]] : [];
    }),
  );
}

export function fieldPicker(rows: Json[], fields: string[] = []): (row: Json) => Json {
  for (const field of fields) checkField(rows, field);
  return (row) => (fields.length > 0 ? pick(row, fields) : row);
}
