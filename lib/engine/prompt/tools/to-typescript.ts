import { compile, type JSONSchema, type Options } from "json-schema-to-typescript";
import { isObject, type Json, type JsonObject, stringifyJson } from "../../../core/json/json";
import { resolvePointer } from "../../../core/json/json-pointer";
import { propertiesOf, requiredOf } from "../../../core/tools/tool-rules";
import { identifierOf } from "./names";

const OPTIONS: Partial<Options> = {
  bannerComment: "",
  format: false,
  additionalProperties: false,
  $refOptions: { resolve: { file: false, http: false } },
};

/** The generator's comment on a tuple's length, alone or after a note. */
const TUPLE_REMARK = /\/\*\*\n \* @minItems \d+\n \*\/\n|( \* ?\n)? \* @minItems \d+\n/g;

const NOTE_MARKER = /\/\*\*\n \* (\d+)\n \*\/\n(.*)/g;

/**
 * Renders one schema, and each `$ref` that it reaches, as `type Name = …` with trailing comments. The generator gets a
 * copy with only the keywords that define a type. Otherwise it would follow references, use `title` and `tsType`,
 * expand `minItems` into tuples, and drop formats, defaults and bounds.
 */
export async function toTypeScript(name: string, root: JsonObject): Promise<string> {
  const typeName = identifierOf(name);
  const named = new Map<Json, string>([[root, typeName]]);
  const notes: string[] = [];

  function nameOfTarget(ref: string): string {
    const target = resolvePointer(root, ref);
    if (!isObject(target)) return "unknown";
    let label = named.get(target);
    if (!label) {
      // Prefixed, since other tools in the same prompt may have their own Address.
      label = identifierOf(`${typeName}_${ref.split("/").at(-1)}`);
      if ([...named.values()].includes(label)) label += named.size;
      named.set(target, label);
    }
    return label;
  }

  function field(schema: Json): JSONSchema {
    const note = noteOn(schema);
    return note ? { ...shapeOf(schema), description: String(notes.push(note) - 1) } : shapeOf(schema);
  }

  function shapeOf(schema: Json | undefined): JSONSchema {
    if (!isObject(schema)) return { tsType: schema === false ? "never" : "unknown" };
    const choices = "const" in schema ? [schema.const] : schema.enum;
    if (Array.isArray(choices)) return { tsType: unionOf(choices.map((choice) => stringifyJson(choice))) };

    const types = [schema.type ?? impliedType(schema), schema.nullable === true ? "null" : []].flat().map(String);
    const parts = [
      typeof schema.$ref === "string" ? [{ tsType: nameOfTarget(schema.$ref) }] : [],
      types.length > 0 ? [either(types.map((type) => shapeOfType(type, schema)))] : [],
      [schema.anyOf, schema.oneOf].filter(Array.isArray).map((members) => either(members.map(shapeOf))),
      Array.isArray(schema.allOf) ? schema.allOf.map(shapeOf) : [],
    ].flat();
    return parts.length > 1 ? { allOf: parts } : (parts[0] ?? { tsType: "unknown" });
  }

  function shapeOfType(type: string, schema: JsonObject): JSONSchema {
    if (type === "array") {
      const tuple = schema.prefixItems ?? schema.items;
      if (Array.isArray(tuple)) return { type, items: tuple.map(shapeOf), minItems: tuple.length };
      return { type, items: shapeOf(schema.items) };
    }
    if (type !== "object") return { tsType: type === "integer" ? "number" : type };
    const fields = Object.entries(propertiesOf(schema)).map(([key, property]) => [key, field(property)]);
    const others = schema.additionalProperties ?? !(schema.properties || schema === root);
    return {
      type,
      properties: Object.fromEntries(fields),
      required: requiredOf(schema),
      additionalProperties: isObject(others) ? shapeOf(others) : others === true,
    };
  }

  const declarations: string[] = [];
  // Rendering a type can add to `named`, and the loop also visits those entries.
  for (const [schema, label] of named) {
    const note = noteOn(schema);
    const body = tidy(await compile(shapeOf(schema), "T", OPTIONS), notes);
    declarations.push(`${note ? `// ${note}\n` : ""}type ${label} = ${body}`);
  }
  return declarations.join("\n");
}

const unionOf = (types: string[]) => (types.length > 1 ? `(${types.join(" | ")})` : (types[0] ?? "never"));

const either = (shapes: JSONSchema[]): JSONSchema => (shapes.length > 1 ? { anyOf: shapes } : (shapes[0] ?? {}));

function impliedType(schema: JsonObject): string[] {
  if (schema.properties || schema.additionalProperties) return ["object"];
  return schema.items || schema.prefixItems ? ["array"] : [];
}

/** Trailing `//` comments cost far fewer tokens than the generator's blocks. */
function tidy(generated: string, notes: string[]): string {
  const body = generated
    .replace(TUPLE_REMARK, "")
    .replace(/^export (interface T|type T =) /, "")
    .replaceAll("{\n\n}", "{}")
    .replace(/^([^\n:]+): \(([^()\n]*)\)$/gm, "$1: $2")
    .trim();
  const commented = body.replace(NOTE_MARKER, (_, index, line) => `${line} // ${notes[Number(index)]}`);
  const fitsOneLine = commented === body && body.length <= 100;
  return fitsOneLine ? body.replace(/\{\n/g, "{ ").replace(/\n\}/g, " }").replace(/\n/g, ", ") : commented;
}

/** Constraints that a TypeScript type cannot express, and the wording for each in a comment. */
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
const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

function ownNote(schema: JsonObject): string {
  const constraints = [
    // TypeScript has only `number`.
    [schema.type].flat().includes("integer") && "integer",
    typeof schema.format === "string" && schema.format,
    ...Object.entries(CONSTRAINTS).map(
      ([keyword, describe]) => keyword in schema && describe(stringifyJson(schema[keyword])),
    ),
    schema.uniqueItems === true && "unique",
    schema.deprecated === true && "deprecated",
  ].filter(Boolean);
  const description = typeof schema.description === "string" ? schema.description : "";
  return oneLine(`${description} ${constraints.length > 0 ? `(${constraints.join(", ")})` : ""}`);
}

/** The comment for a field. Items and union members have no line of their own, so their notes join it. */
function noteOn(schema: Json | undefined): string {
  if (!isObject(schema)) return "";
  const members = [schema.anyOf, schema.oneOf, schema.allOf, schema.prefixItems].flat().map(noteOn);
  const each = [schema.items, schema.additionalProperties].flat().map(noteOn).filter(Boolean).join(" ");
  return [...new Set([ownNote(schema), ...members, each && `Each: ${each}`])].filter(Boolean).join(" ");
}
