import { isObject, type Json, type JsonObject } from "../../../core/json/json";
import { flatten } from "../../../core/json/schema-node";
import { slugOf, uniqueName } from "../../../core/text/unique-name";
import { propertiesOf } from "../../../core/tools/tool-rules";
import { inJavaScript, isUnderstood } from "../../../platform/schema/pattern";
import { listIn, objectIn, proseIn, resolved, targetOf, textIn } from "./nodes";

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const SIZES = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];
const NESTING = ["properties", "items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf"];
const DEFS = "#/$defs/";

const saysNullable = (schema: JsonObject) => schema.nullable === true || schema["x-nullable"] === true;

/** Adds null to what a converted schema allows. Beside a reference or `allOf`, a type alone would not be enough. */
function orNull(converted: JsonObject): JsonObject {
  const { description, ...rest } = converted;
  if (["$ref", "allOf", "anyOf", "const"].some((key) => key in rest))
    return { ...(description && { description }), anyOf: [rest, { type: "null" }] };
  const { type, enum: choices } = rest;
  return {
    ...converted,
    ...(type && { type: [...new Set([type, "null"].flat())] }),
    ...(choices && { enum: [...new Set([...listIn(choices), null])] }),
  };
}

/** The keywords that hold no other schema, as JSON Schema 2020-12. Any that is malformed is left out. */
function plainKeywords(schema: JsonObject): JsonObject {
  const plain: JsonObject = {};
  const types = [schema.type].flat().filter((type) => TYPES.includes(textIn(type))) as string[];
  if (types.length > 0) plain.type = types.length === 1 ? (types[0] as string) : [...new Set(types)];
  if (proseIn(schema.description)) plain.description = proseIn(schema.description);
  if (typeof schema.format === "string") plain.format = schema.format;
  // A pattern that JavaScript cannot run is dropped, and left for the API to check.
  if (typeof schema.pattern === "string" && isUnderstood(schema.pattern)) plain.pattern = inJavaScript(schema.pattern);
  for (const key of ["const", "default"]) if (schema[key] !== undefined) plain[key] = schema[key];
  for (const key of ["uniqueItems", "deprecated"]) if (schema[key] === true) plain[key] = true;
  for (const key of [...BOUNDS, ...SIZES])
    if (["number", "bigint"].includes(typeof schema[key])) plain[key] = schema[key] as Json;
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (schema[flag] !== true || plain[bound] === undefined) continue;
    plain[flag] = plain[bound];
    delete plain[bound];
  }
  // YAML reads an unquoted 1 or true as a number or a boolean, whatever the type says.
  const choices = listIn(schema.enum).map((choice) =>
    schema.type === "string" && choice !== null ? String(choice) : choice,
  );
  if (choices.length > 0 && schema.type !== "array") plain.enum = [...new Set(choices)];
  return plain;
}

const refsIn = (node: Json): string[] =>
  typeof node !== "object" || node === null
    ? []
    : [
        ...(typeof objectIn(node).$ref === "string" ? [objectIn(node).$ref as string] : []),
        ...Object.values(node).flatMap(refsIn),
      ];

/** Turns one operation's schemas into JSON Schema for a request. Shared and circular ones become `$defs`. */
export class Schemas {
  readonly #defs: JsonObject = {};
  readonly #names = new Map<Json, string>();

  constructor(private readonly document: JsonObject) {}

  convert(node: Json | undefined): JsonObject {
    const schema = objectIn(node);
    // Generators also put `nullable` in an `allOf` member of its own, since OpenAPI 3.0 ignores keywords beside a $ref.
    const remarks = listIn(schema.allOf)
      .map(objectIn)
      .filter((part) => !part.type && !part.properties);
    const converted = this.#withoutNull(schema);
    return [schema, ...remarks].some(saysNullable) ? orNull(converted) : converted;
  }

  /** Returns a test for whether any part of an object's schema marks a property as read-only. */
  readOnlyIn(whole: Json | undefined): (key: string) => boolean {
    const properties = propertiesOf(flatten(whole, this.document));
    return (key) => flatten(properties[key], this.document).readOnly === true;
  }

  #withoutNull({ $ref, ...schema }: JsonObject): JsonObject {
    if (typeof $ref === "string") {
      const target = resolved(this.document, { $ref });
      if (!NESTING.some((key) => isObject(target[key]) || Array.isArray(target[key])))
        return this.convert({ ...target, ...schema });
      return { $ref: DEFS + this.#define($ref), ...this.#withoutNull(schema) };
    }

    const converted = plainKeywords(schema);
    const isSent = (property: Json | undefined) => flatten(property, this.document).readOnly !== true;
    if (isObject(schema.properties)) {
      const sent = Object.entries(schema.properties).filter(([, property]) => isSent(property));
      converted.properties = Object.fromEntries(sent.map(([key, property]) => [key, this.convert(property)]));
    }
    if (isObject(schema.items)) converted.items = this.convert(schema.items);
    if (Array.isArray(schema.prefixItems)) converted.prefixItems = schema.prefixItems.map((item) => this.convert(item));
    const others = schema.additionalProperties;
    if (schema.patternProperties) converted.additionalProperties = true;
    else if (others !== undefined)
      converted.additionalProperties = isObject(others) ? this.convert(others) : others !== false;
    // `oneOf` becomes `anyOf`: in real documents its members often overlap, and only the API can tell them apart.
    const members = listIn(schema.anyOf ?? schema.oneOf);
    if (members.length > 0) converted.anyOf = members.map((member) => this.convert(member));
    const parts = listIn(schema.allOf);
    if (parts.length > 0) converted.allOf = parts.map((part) => this.convert(this.#asPart(part, schema)));

    const required = this.#sendable(schema.required, schema);
    return required.length > 0 ? { ...converted, required } : converted;
  }

  /** One schema with its `$ref` and `allOf` unwrapped. */
  flatten(converted: Json): JsonObject {
    return flatten(converted, { $defs: this.#defs });
  }

  /** The schema with the `$defs` that it reaches. */
  complete(schema: JsonObject): JsonObject {
    const reached = new Set(refsIn(schema));
    const defOf = (ref: string) => this.#defs[ref.slice(DEFS.length)] ?? {};
    for (const ref of reached) for (const onward of refsIn(defOf(ref))) reached.add(onward);
    const defs = [...reached].map((ref) => [ref.slice(DEFS.length), defOf(ref)]);
    return defs.length > 0 ? { ...schema, $defs: Object.fromEntries(defs) } : schema;
  }

  /** Leaves out read-only properties, which `required` applies to only in responses. */
  #sendable(required: Json | undefined, whole: JsonObject): string[] {
    if (!Array.isArray(required)) return [];
    const isReadOnly = this.readOnlyIn(whole);
    return [...new Set(required.map(textIn))].filter((key) => !isReadOnly(key));
  }

  #asPart(part: Json, whole: JsonObject): Json {
    const { oneOf, anyOf, ...parent } = resolved(this.document, part);
    // Drop a parent's list of children. Each child includes the parent, so validation would never end.
    if (parent.discriminator && (oneOf || anyOf)) return parent;
    if (!isObject(part)) return part;
    const sent = this.#sendable(Object.keys(propertiesOf(part)), whole).map((key) => [key, propertiesOf(part)[key]]);
    return {
      ...part,
      ...(part.properties && { properties: Object.fromEntries(sent) }),
      required: this.#sendable(part.required, whole),
    };
  }

  #define(ref: string): string {
    const target = targetOf(this.document, ref);
    const known = this.#names.get(target);
    if (known) return known;
    const label = slugOf(ref.split("/").at(-1) ?? "").replace(/\W/g, "") || "Type";
    const name = uniqueName(label, (other) => other in this.#defs);
    this.#names.set(target, name);
    this.#defs[name] = {};
    this.#defs[name] = this.convert(target);
    return name;
  }
}
