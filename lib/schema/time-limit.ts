import { createContext, Script } from "node:vm";
import { type JsonObject, stringifyJson } from "../core/json";

const TIMEOUT_MS = 1000;

/** Patterns backtrack, uniqueness is quadratic, and references can double the work at each level. */
const SLOW_KEYWORD = /"(pattern|patternProperties|format|uniqueItems|\$ref|\$dynamicRef)":/;

const script = new Script("check()");
const sandbox = createContext();
const canBeSlow = new WeakMap<JsonObject, boolean>();

/** Only a script's timeout interrupts a check. It costs a thread for each call, so plain schemas go without. */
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
