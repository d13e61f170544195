import type { z } from "zod";
import { invalid, type ReinsError } from "./errors";

/** Sent by a client that shows errors to people, and so wants field names in plain words. */
export const IN_WORDS_HEADER = "x-reins-in-words";

const MAX_ISSUES = 10;

type Path = (string | number)[];

type Issue = { path?: readonly unknown[]; message: string };

function errorFor(issues: readonly Issue[], placeOf: (path: Path) => string): ReinsError {
  const sentences = issues
    .slice(0, MAX_ISSUES)
    .map(({ path = [], message }) => (path.length > 0 ? `${placeOf(path as Path)}: ${message}.` : `${message}.`));
  return invalid(sentences.join(" "));
}

const asCode = (path: Path) =>
  path.map((key, i) => (typeof key === "number" ? `[${key}]` : i > 0 ? `.${key}` : key)).join("");

function asLabel(path: Path): string {
  const words = path.map((key) =>
    typeof key === "number"
      ? `item ${key + 1}`
      : key.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
  );
  return words
    .join(", ")
    .replace(/\burl\b/, "address")
    .replace(/^./, (letter) => letter.toUpperCase());
}

/** Names the invalid fields as a program writes them, such as `origins[0]`. */
export const errorForProgram = (issues: readonly Issue[]): ReinsError => errorFor(issues, asCode);

/** Names the invalid fields for someone who filled in a form, such as "Origins, item 1". */
export const errorForForm = (issues: readonly Issue[]): ReinsError => errorFor(issues, asLabel);

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

const FORMATS: Record<string, string> = {
  email: "an email address",
  url: "an address such as https://example.com",
  datetime: "a time such as 2027-03-01T17:30:00Z",
};

const UNITS: Record<string, string> = { string: "character", array: "item" };

function amount(origin: string, limit: number | bigint): string {
  const unit = UNITS[origin];
  return `${limit.toLocaleString("en")}${unit ? ` ${unit}${limit === 1 ? "" : "s"}` : ""}`;
}

const oneOf = (values: unknown[]) => `Expected ${values.length > 1 ? "one of " : ""}${values.join(", ")}`;

/** The message for an invalid field whose schema has no message of its own. */
export function plainMessage(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "This field is needed" : `Expected ${TYPES[issue.expected] ?? issue.expected}`;
    case "too_small":
      if (issue.minimum === 1 && UNITS[issue.origin]) return "This cannot be empty";
      return `Use ${issue.inclusive === false ? "more than" : "at least"} ${amount(issue.origin, issue.minimum)}`;
    case "too_big":
      return `Use ${issue.inclusive === false ? "less than" : "at most"} ${amount(issue.origin, issue.maximum)}`;
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_format":
      return FORMATS[issue.format] ? `Expected ${FORMATS[issue.format]}` : "This is not written as it must be";
    case "invalid_key":
      return issue.issues[0]?.message ?? "This name is not allowed";
    case "unrecognized_keys":
      return `There is no field ${issue.keys.map((key) => `"${key}"`).join(" or ")}`;
    default:
      return "options" in issue && Array.isArray(issue.options) ? oneOf(issue.options) : "This is not allowed here";
  }
}
