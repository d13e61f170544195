import { createContext, Script } from "node:vm";
import type { ErrorObject } from "ajv";
import { messageOf } from "../../core/errors";
import { isObject, type Json, type JsonObject, stringifyJson } from "../../core/json/json";
import { keysOfPointer } from "../../core/json/json-pointer";
import { compileSchema, rounded } from "./compile";
import { listedInputsOf } from "./listed-inputs";

const TIMEOUT_MS = 1000;

/** Patterns backtrack, uniqueness is quadratic, and references can double the work at each level. */
const SLOW_KEYWORD = /"(pattern|patternProperties|format|uniqueItems|\$ref|\$dynamicRef)":/;

const script = new Script("check()");
const sandbox = createContext();
const canBeSlow = new WeakMap<JsonObject, boolean>();

/** Only a vm script's timeout can interrupt a check. That starts a thread for each call, so simple schemas skip it. */
export function withinTimeLimit(schema: JsonObject, check: () => boolean): boolean {
  if (!canBeSlow.has(schema)) canBeSlow.set(schema, SLOW_KEYWORD.test(stringifyJson(schema)));
  if (!canBeSlow.get(schema)) return check();
  try {
    return script.runInContext(Object.assign(sandbox, { check }), { timeout: TIMEOUT_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error("it took too long to check against the schema");
  }
}

const MAX_PROBLEMS = 10;

export function describeError({ instancePath, keyword, params, message }: ErrorObject, subject: string): string {
  const place = (...more: string[]) => [...keysOfPointer(instancePath), ...more].join(".") || subject;
  if (keyword === "required") return `${place(params.missingProperty)} is required`;
  if (keyword === "additionalProperties") return `${place(params.additionalProperty)} is not allowed`;
  if (keyword === "enum") return `${place()} must be one of ${stringifyJson(params.allowedValues.slice(0, 50))}`;
  if (keyword === "const") return `${place()} must be ${stringifyJson(params.allowedValue)}`;
  return `${place()} ${message}`;
}

/** What is wrong with a value, naming each field. Undefined if the value is valid. */
export function problemWith(schema: JsonObject, value: Json, subject: string): string | undefined {
  try {
    const validate = compileSchema(schema);
    if (withinTimeLimit(schema, () => validate(rounded(value)))) return undefined;
    const problems = new Set(validate.errors?.map((error) => describeError(error, subject)));
    return [...problems].slice(0, MAX_PROBLEMS).join("; ");
  } catch (error) {
    return messageOf(error);
  }
}

/**
 * Rejects inputs that the schema does not list, unless the schema allows extra properties. Otherwise a model could set
 * any field of the API.
 */
export function problemWithInput(schema: JsonObject, body: Json): string | undefined {
  if (!isObject(body)) return "the input must be a JSON object";
  const listed = listedInputsOf(schema);
  const unlisted = listed ? Object.keys(body).filter((input) => !listed.has(input)) : [];
  const problems = [
    problemWith(schema, body, "the input"),
    ...unlisted.slice(0, MAX_PROBLEMS).map((input) => `${input} is not an input of this tool`),
  ];
  return problems.filter(Boolean).join("; ") || undefined;
}
