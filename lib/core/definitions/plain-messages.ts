import type { z } from "zod";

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

/** What is said of a field whose schema has no message of its own. */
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
