import { isObject, type Json, type JsonObject, stringifyJson } from "../../../core/json/json";

/** Constraints that a TypeScript type cannot express, and how each is told to the model. */
const CONSTRAINTS: Record<string, (value: string) => string> = {
  minimum: (n) => `>= ${n}`,
  exclusiveMinimum: (n) => `> ${n}`,
  maximum: (n) => `<= ${n}`,
  exclusiveMaximum: (n) => `< ${n}`,
  multipleOf: (n) => `multiple of ${n}`,
  minLength: (n) => `min length ${n}`,
  maxLength: (n) => `max length ${n}`,
  pattern: (pattern) => `pattern ${pattern}`,
  minItems: (n) => `min ${n} items`,
  maxItems: (n) => `max ${n} items`,
  default: (value) => `default ${value}`,
};

/** A line break would end the comment and turn the rest of a description into code. */
export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

function ownNote(schema: JsonObject): string {
  const constraints = [
    // TypeScript has only `number`.
    [schema.type].flat().includes("integer") && "integer",
    typeof schema.format === "string" && schema.format,
    ...Object.entries(CONSTRAINTS).map(([keyword, tell]) => keyword in schema && tell(stringifyJson(schema[keyword]))),
    schema.uniqueItems === true && "unique",
    schema.deprecated === true && "deprecated",
  ].filter(Boolean);
  const description = typeof schema.description === "string" ? schema.description : "";
  return oneLine(`${description} ${constraints.length > 0 ? `(${constraints.join(", ")})` : ""}`);
}

/** The comment for a field. Items and union members have no line of their own, so their notes join it. */
export function noteOn(schema: Json | undefined): string {
  if (!isObject(schema)) return "";
  const members = [schema.anyOf, schema.oneOf, schema.allOf, schema.prefixItems].flat().map(noteOn);
  const each = [schema.items, schema.additionalProperties].flat().map(noteOn).filter(Boolean).join(" ");
  return [...new Set([ownNote(schema), ...members, each && `Each: ${each}`])].filter(Boolean).join(" ");
}
