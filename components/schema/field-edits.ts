// Edits of a schema as a list of fields. Each changes only the keywords that it is about, and keeps all others.
import { isObject, type Json, type JsonObject, tryParseJson } from "@/lib/core/json/json";
import { propertiesOf, requiredOf } from "@/lib/core/tools/tool-rules";

export const FIELD_TYPES = {
  text: { label: "Text", schema: { type: "string" } },
  number: { label: "Number", schema: { type: "number" } },
  integer: { label: "Whole number", schema: { type: "integer" } },
  boolean: { label: "Yes or no", schema: { type: "boolean" } },
  choice: { label: "Choice", schema: { type: "string", enum: [] } },
  date: { label: "Date", schema: { type: "string", format: "date" } },
  "date-time": { label: "Date and time", schema: { type: "string", format: "date-time" } },
  email: { label: "Email", schema: { type: "string", format: "email" } },
  array: { label: "List", schema: { type: "array", items: { type: "string" } } },
  object: { label: "Group", schema: { type: "object", properties: {} } },
} satisfies Record<string, { label: string; schema: JsonObject }>;

export type FieldType = keyof typeof FIELD_TYPES;

/** Returns undefined for a schema that the field list has no type for, such as a union or a `$ref`. */
export function fieldTypeOf(schema: JsonObject): FieldType | undefined {
  const { type, format } = schema;
  if (Array.isArray(schema.enum)) return "choice";
  if (type === "string") return format === "date" || format === "date-time" || format === "email" ? format : "text";
  return type === "number" || type === "integer" || type === "boolean" || type === "array" || type === "object"
    ? type
    : undefined;
}

function keywordsOfType(schema: JsonObject): string[] {
  const type = fieldTypeOf(schema);
  return type ? [...Object.keys(FIELD_TYPES[type].schema), ...(type === "object" ? ["required"] : [])] : [];
}

/** The keywords that the list has no control for. */
export const hiddenKeywords = (schema: JsonObject): string[] =>
  Object.keys(schema).filter((keyword) => keyword !== "description" && !keywordsOfType(schema).includes(keyword));

const without = (object: JsonObject, keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

/** `earlier` is what the field was when it last had this type. */
export function withType(schema: JsonObject, type: FieldType, earlier?: JsonObject): JsonObject {
  const typed = earlier ? without(earlier, ["description", ...hiddenKeywords(earlier)]) : FIELD_TYPES[type].schema;
  return { ...typed, ...without(schema, [...keywordsOfType(schema), ...Object.keys(typed)]) };
}

export const withDescription = (schema: JsonObject, description: string): JsonObject =>
  description ? { ...schema, description } : without(schema, ["description"]);

/** Choices that were numbers, booleans or null stay so. A new one is text, unless the field's type says otherwise. */
export function withChoices(schema: JsonObject, texts: string[]): JsonObject {
  const before = Array.isArray(schema.enum) ? schema.enum : [];
  const fresh = (text: string) =>
    schema.type === "string" || schema.type === undefined ? text : (tryParseJson(text) ?? text);
  const index = (text: string) => before.findIndex((choice) => String(choice) === text);
  return { ...schema, enum: texts.map((text) => (index(text) >= 0 ? (before[index(text)] as Json) : fresh(text))) };
}

export const withField = (group: JsonObject, name: string, field: Json): JsonObject => ({
  ...group,
  properties: { ...propertiesOf(group), [name]: field },
});

export function withRequired(group: JsonObject, name: string, required: boolean): JsonObject {
  const names = [...requiredOf(group).filter((other) => other !== name), ...(required ? [name] : [])];
  return names.length > 0 ? { ...group, required: names } : without(group, ["required"]);
}

export const withoutField = (group: JsonObject, name: string): JsonObject => ({
  ...withRequired(group, name, false),
  properties: without(propertiesOf(group), [name]),
});

export function withFieldRenamed(group: JsonObject, from: string, to: string): JsonObject {
  const rename = (name: string) => (name === from ? to : name);
  const properties = Object.fromEntries(
    Object.entries(propertiesOf(group)).map(([name, field]) => [rename(name), field]),
  );
  return { ...group, properties, ...(group.required ? { required: requiredOf(group).map(rename) } : {}) };
}

export function withNewField(group: JsonObject, reserved: string[] = []): JsonObject {
  let number = 1;
  while (Object.hasOwn(propertiesOf(group), `input${number}`) || reserved.includes(`input${number}`)) number++;
  return withField(group, `input${number}`, FIELD_TYPES.text.schema);
}

export const asSchema = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
