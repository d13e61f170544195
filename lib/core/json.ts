import { isInteger, parse, stringify } from "lossless-json";

/** Integers that a double would round are bigints, so that an id reaches its API with every digit. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const LONG_NUMBER = /(?:^|[:,[\s])-?\d{16}/;

const exactNumber = (digits: string) =>
  isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);

export function parseJson<T = Json>(text: string): T {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text);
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
    // The native writer is much faster, but refuses bigints.
    return stringify(value, null, indent) as string;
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
