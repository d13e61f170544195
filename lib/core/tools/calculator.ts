import type { Tool } from "../definitions/tool";

// The code parses the expression itself, because JavaScript would read 2^3 as 1, 010 as 8 and 1,000 as 0.
const CODE = String.raw`const FUNCTIONS = {
  sqrt: Math.sqrt, abs: Math.abs, floor: Math.floor, ceil: Math.ceil, exp: Math.exp, ln: Math.log, log10: Math.log10,
  sin: Math.sin, cos: Math.cos, tan: Math.tan, min: Math.min, max: Math.max,
  mod: (a, b) => a % b,
  round: (x, digits = 0) => (Math.sign(x) * Math.round(tidy(Math.abs(x) * 10 ** digits))) / 10 ** digits,
};
const CONSTANTS = { pi: Math.PI, e: Math.E };

// Fifteen digits hide binary rounding, so that 0.1 + 0.2 is 0.3.
const tidy = (x) => (Number.isSafeInteger(x) ? x : Number(x.toPrecision(15)));

const tokens = input.expression.toLowerCase().match(/(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[a-z]\w*|\*\*|\S/g) ?? [];
const take = (...wanted) => wanted.includes(tokens[0]) && tokens.shift();
function fail() {
  throw new Error(tokens.length > 0 ? 'Did not expect "' + tokens[0] + '".' : "The expression ends too early.");
}
const closed = (value) => (take(")") ? value : fail());

function sum() {
  let value = product();
  for (let sign; (sign = take("+", "-")); ) value += sign === "+" ? product() : -product();
  return value;
}
function product() {
  let value = power();
  for (let sign; (sign = take("*", "×", "/", "÷")); ) value = "*×".includes(sign) ? value * power() : value / power();
  return value;
}
function power() {
  if (take("-")) return -power();
  if (take("+")) return power();
  const base = atom() / (take("%") ? 100 : 1);
  if (tokens[0] !== "^" && tokens[0] !== "**") return base;
  tokens.shift();
  return base ** power();
}
function atom() {
  if (take("(")) return closed(sum());
  if (/^\.?\d/.test(tokens[0])) return Number(tokens.shift());
  if (Object.hasOwn(CONSTANTS, tokens[0])) return CONSTANTS[tokens.shift()];
  if (!Object.hasOwn(FUNCTIONS, tokens[0])) fail();
  const apply = FUNCTIONS[tokens.shift()];
  const values = take("(") ? [sum()] : fail();
  while (take(",")) values.push(sum());
  return closed(apply(...values));
}

const result = sum();
if (tokens.length > 0) fail();
if (!Number.isFinite(result)) throw new Error("It has no finite result. Is there a division by zero?");
return tidy(result);
`;

export const CALCULATOR: Tool = {
  description: "Works out an arithmetic expression to 15 digits. Call it whenever an answer needs a calculation.",
  tags: ["calculator"],
  inputSchema: {
    type: "object",
    properties: {
      expression: {
        type: "string",
        description:
          "Such as round(1250 * 19%, 2). It knows + - * / ^ %, brackets, pi, e, sqrt, abs, round, floor, ceil, min, max, mod, exp, ln, log10, sin, cos and tan. No thousands separators.",
      },
    },
    required: ["expression"],
  },
  action: { kind: "code", code: CODE },
};
