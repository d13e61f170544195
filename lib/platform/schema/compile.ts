import { Ajv, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020";
import addFormats from "ajv-formats";
import { isObject, type Json, type JsonObject, stringifyJson } from "../../core/json/json";
import { propertiesOf } from "../../core/tools/tool-rules";
import { patternOf } from "./pattern";

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  logger: false,
  ownProperties: true,
  multipleOfPrecision: 9,
  // Optimising the generated code takes longer than it could ever save.
  code: { optimize: false, regExp: Object.assign(patternOf, { code: "patternOf" }) },
};

export type Dialect = typeof Ajv | typeof Ajv2020;

export const dialectOf = (schema: JsonObject): Dialect =>
  /draft-0\d/.test(String(schema.$schema)) || /"items":\[/.test(stringifyJson(schema)) ? Ajv : Ajv2020;

export const newAjv = (Dialect: Dialect, options?: Options): Ajv => addFormats(new Dialect({ ...OPTIONS, ...options }));

/** Ajv does not support bigints. Rounding them matters only for a bound that is itself past 2^53. */
export function rounded<Value extends Json>(value: Value): Value;
export function rounded(value: Json): Json {
  if (typeof value === "bigint") return Number(value);
  if (Array.isArray(value)) return value.map(rounded);
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rounded(item)])) : value;
}

/** An input that was bound, renamed or removed can no longer be given, so other inputs must not require it. */
function withoutLostDependencies(schema: JsonObject): JsonObject {
  if (!isObject(schema.dependentRequired) || !schema.properties) return schema;
  const isListed = (input: Json) => Object.hasOwn(propertiesOf(schema), String(input));
  const dependencies = Object.entries(schema.dependentRequired).map(([input, needed]) => [
    input,
    [needed].flat().filter(isListed),
  ]);
  return { ...schema, dependentRequired: Object.fromEntries(dependencies) };
}

const compiled = new WeakMap<JsonObject, ValidateFunction>();

export function compileSchema(schema: JsonObject): ValidateFunction {
  // Each schema gets its own Ajv, so that two tools may use the same $id. $async is turned off, because the promise
  // that it returns would count as "valid".
  const validate =
    compiled.get(schema) ??
    newAjv(dialectOf(schema), { meta: false, validateSchema: false }).compile({
      ...withoutLostDependencies(rounded(schema)),
      $async: false,
    });
  compiled.set(schema, validate);
  return validate;
}
