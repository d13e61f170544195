// The JSONata that the rule editor's menus write and read back. The expression is all that is stored.

import { tryParseJson } from "../json/json";

export const OPERATORS = {
  ">": ">",
  ">=": "≥",
  "<": "<",
  "<=": "≤",
  "=": "is",
  "!=": "is not",
  contains: "contains",
  "not-contains": "does not contain",
  ends: "ends with",
  "not-ends": "does not end with",
} as const;

export type Operator = keyof typeof OPERATORS;

/** `field` is a path and `literal` a value, both as JSONata writes them: `input.amount` and `50`. */
export type Condition = { field: string; operator: Operator; literal: string };
export type Conditions = { join: "and" | "or"; conditions: Condition[] };

const PLAIN_NAME = /^(?!(and|or|in|true|false|null|function)$)[A-Za-z_]\w*$/;

export const pathOf = (...names: string[]): string =>
  names.map((name) => (PLAIN_NAME.test(name) ? name : `\`${name}\``)).join(".");

function write({ field, operator, literal }: Condition): string {
  if (operator === "contains") return `$contains(${field}, ${literal})`;
  if (operator === "not-contains") return `$not($contains(${field}, ${literal}))`;
  if (operator !== "ends" && operator !== "not-ends") return `${field} ${operator} ${literal}`;
  const { length } = [...String(tryParseJson(literal))];
  return `$substring(${field}, -${length}) ${operator === "ends" ? "=" : "!="} ${literal}`;
}

export const expressionOf = ({ join, conditions }: Conditions): string | undefined =>
  conditions.map(write).join(` ${join} `) || undefined;

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const FIELD = "(?:input|user)(?:\\.(?:\\w+|`[^`]*`))+";
const LITERAL = String.raw`${STRING}|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|true|false|null`;

/** Finds what could be one condition. Only writing it again shows whether it is one. */
const CANDIDATE = new RegExp(
  String.raw`[$a-z(]*?(${FIELD})(?:, -\d+\))?(?:,| [<>=!]+) (${LITERAL})\)*(?: (and|or) |$)`,
  "gy",
);

/** Undefined if the menus would not have written this expression. */
export function conditionsOf(expression = ""): Conditions | undefined {
  const matches = [...expression.matchAll(CANDIDATE)];
  const conditions = matches.flatMap(
    ([text, field = "", literal = ""]) =>
      (Object.keys(OPERATORS) as Operator[])
        .map((operator) => ({ field, operator, literal }))
        .find((condition) => text.startsWith(write(condition))) ?? [],
  );
  const read: Conditions = { join: matches[0]?.[3] === "and" ? "and" : "or", conditions };
  return (expressionOf(read) ?? "") === expression ? read : undefined;
}

export const fieldInWords = (field: string): string =>
  field
    .replaceAll("`", "")
    .replace(/^input\.|^user\.(attributes\.)?/, (root) => (root === "input." ? "" : "the user's "));

/** An expression that was written by hand stays as it is. */
export function expressionInWords(expression: string): string {
  const read = conditionsOf(expression);
  if (!read) return expression;
  return read.conditions
    .map(({ field, operator, literal }) => `${fieldInWords(field)} ${OPERATORS[operator]} ${literal}`)
    .join(` ${read.join} `);
}

/** Strings are matched too, so that a path inside one is skipped. */
const INPUT_PATH = new RegExp(
  `${STRING}|'(?:[^'\\\\]|\\\\.)*'|(?<![\\w$]|[^$]\\.)input\\.(?:\`([^\`]*)\`|([\\p{L}\\p{M}\\p{N}_]+))`,
  "gu",
);

/** The inputs that any expression names as `input.NAME`. */
export const inputsNamedIn = (expression = ""): string[] =>
  [...expression.matchAll(INPUT_PATH)].flatMap(([, quoted, plain]) => quoted ?? plain ?? []);

export const withInputRenamed = (expression: string, from: string, to: string): string =>
  expression.replace(INPUT_PATH, (text, quoted, plain) => ((quoted ?? plain) === from ? pathOf("input", to) : text));
