import { type Json, parseJson } from "../../core/json/json";

/** The closing quote is optional, so that a string which never closes is scanned only once. */
const STRING_OR_LAST_COMMA = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<=[^\s[{,])\s*,(?=\s*[}\]])/gs;

const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/**
 * Parses JSON that a model wrote. It accepts a line break inside a string and a trailing comma, which are unambiguous.
 * It never completes JSON that was cut off.
 */
export function parseModelJson(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    const mend = (part: string) =>
      part.startsWith('"') ? part.replace(/[\n\r\t]/g, (raw) => ESCAPES[raw] ?? raw) : "";
    return parseJson(text.replace(STRING_OR_LAST_COMMA, mend));
  }
}

export function tryParseModelJson(text: string): Json | undefined {
  try {
    return parseModelJson(text);
  } catch {
    return undefined;
  }
}

export const withoutFence = (text: string): string => text.trim().replace(/^```\w*|```$/g, "");
