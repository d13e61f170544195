import { isInteger, parse } from "lossless-json";
import { nanoid } from "nanoid";
import { LIMITS } from "../limits";

/** An integer too large for a double is a bigint, so that an id reaches its API with every digit. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** The exact parser is recursive. This depth cannot overflow the stack, and is more than Reins ever stores. */
const MAX_EXACT_DEPTH = 1000;

const LONG_NUMBER = /(?:^|[:,[\s])-?\d{16}/;

function exactNumber(digits: string): number | bigint {
  // Converting millions of digits would stall the server.
  if (digits.length > LIMITS.numberDigits) throw new SyntaxError(`A number has over ${LIMITS.numberDigits} digits`);
  return isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);
}

const holdsRoundedNumber = (value: unknown): boolean =>
  typeof value === "number"
    ? Math.abs(value) > Number.MAX_SAFE_INTEGER
    : typeof value === "object" && value !== null && Object.values(value).some(holdsRoundedNumber);

export function parseJson<T = Json>(text: string): T {
  const value = JSON.parse(text);
  if (!LONG_NUMBER.test(text)) return value;
  if (nestsDeeperThan(value, MAX_EXACT_DEPTH)) throw new SyntaxError("It nests too deeply");
  // The exact parser is far slower, and long digits are often only inside a string, such as an imported document.
  if (!holdsRoundedNumber(value)) return value;
  return parse(text, null, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue }) as T;
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    // JSON.stringify throws on a bigint. lossless-json can write bigints, but corrupts any object that has the key
    // "isLosslessNumber".
    const mark = nanoid();
    const text = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? mark + item : item), indent);
    return text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
  }
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const sameJson = (a: unknown, b: unknown): boolean => {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  return isObject(a) && isObject(b) && Object.keys({ ...a, ...b }).every((key) => sameJson(a[key], b[key]));
};

/** A string as it is, and any other value as JSON. */
export const asText = (value: Json): string => (typeof value === "string" ? value : stringifyJson(value));

/** Whether a value nests deeper than `depth`. It looks no deeper than that, so it cannot overflow the stack. */
export function nestsDeeperThan(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => nestsDeeperThan(item, depth - 1));
}
