import { type Ajv, MissingRefError } from "ajv";
import { messageOf } from "../../core/errors";
import { type JsonObject, nestsDeeperThan, stringifyJson } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import { compileSchema, type Dialect, dialectOf, newAjv, rounded } from "./compile";
import { describeError } from "./validate";

const checkers = new Map<Dialect, Ajv>();

/** Why a schema cannot be used, with the place and the cause. Undefined if the schema is valid. */
export function problemWithSchema(schema: JsonObject): string | undefined {
  if (nestsDeeperThan(schema, LIMITS.schemaDepth)) return `it nests deeper than ${LIMITS.schemaDepth} levels`;
  if (stringifyJson(schema).length > LIMITS.schemaBytes) return `it is larger than ${LIMITS.schemaBytes / 2 ** 20} MB`;

  const dialect = dialectOf(schema);
  const checker = checkers.get(dialect) ?? newAjv(dialect, { allErrors: false });
  checkers.set(dialect, checker);
  const { $schema: _, ...rest } = rounded(schema);
  const [error] = checker.validateSchema(rest) ? [] : (checker.errors ?? []);
  if (error) return describeError(error, "the schema");

  try {
    compileSchema(schema);
    return undefined;
  } catch (error) {
    if (error instanceof RangeError) return "its $refs lead in a circle";
    if (!(error instanceof MissingRefError)) return messageOf(error);
    return `the $ref "${error.missingRef}" points at nothing in this schema. Files and URLs are never loaded`;
  }
}

export const problemWithInputSchema = (schema: JsonObject): string | undefined =>
  problemWithSchema(schema) ??
  ((schema.type ?? "object") === "object"
    ? undefined
    : 'type must be "object" at the top, with one property per input');
