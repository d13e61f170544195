import { FORM_TYPE, isJsonType, MULTIPART_TYPE } from "../../core/http-words";
import { isObject, type Json, type JsonObject } from "../../core/json";
import { typeOf } from "../../core/schema-node";
import { propertiesOf, requiredOf } from "../../core/tool-rules";
import type { Slot } from "../inputs";
import { objectIn, proseIn } from "./nodes";
import { styleIn } from "./parameters";
import type { Schemas } from "./schemas";

const JSON_TYPE = "application/json";

/** The media types that can be sent, best first. */
const PREFERENCE: ((type: string) => boolean)[] = [
  (type) => type.startsWith(JSON_TYPE) && !type.includes("patch"),
  (type) => isJsonType(type) || type === "*/*",
  (type) => type.startsWith(FORM_TYPE),
  (type) => type.startsWith(MULTIPART_TYPE),
  (type) => /^text\/|xml|yaml|ndjson|graphql/.test(type),
];

export type BodySlots = { bodyType: string; slots: Slot[] };

function isFile(node: Json | undefined, schemas: Schemas): boolean {
  const schema = schemas.flatten(node ?? {});
  return schema.format === "binary" || schemas.flatten(schema.items ?? {}).format === "binary";
}

function fieldSlots(schema: JsonObject, media: JsonObject, bodyType: string, schemas: Schemas): Slot[] {
  const required = requiredOf(schema);
  const properties = { ...Object.fromEntries(required.map((name) => [name, {}])), ...propertiesOf(schema) };
  const isForm = bodyType.startsWith(FORM_TYPE);
  const fields = Object.entries(properties).map(
    ([name, property]): Slot => ({
      in: "body",
      name,
      ...(isForm && styleIn(objectIn(objectIn(media.encoding)[name]))),
      schema: objectIn(property),
      required: required.includes(name),
    }),
  );
  if (!bodyType.startsWith(MULTIPART_TYPE)) return fields;
  const files = fields.filter((field) => isFile(field.schema, schemas));
  const needed = files.find((file) => file.required) ?? (files.length === fields.length ? files[0] : undefined);
  if (needed) throw new Error(`It uploads a file, "${needed.name}", and a model has no files to send.`);
  return fields.filter((field) => !files.includes(field));
}

/** An object's fields become inputs of their own. Any other body is one input. */
export function bodySlots(requestBody: JsonObject, schemas: Schemas): BodySlots {
  const content = objectIn(requestBody.content);
  const types = Object.keys(content);
  if (types.length === 0) return { bodyType: "none", slots: [] };
  const [chosen] = PREFERENCE.flatMap((suits) => types.filter(suits));
  if (!chosen) throw new Error(`Its body is a file, of type ${types.join(" or ")}, and a model has no files to send.`);

  const bodyType = chosen.includes("*") ? (chosen.startsWith("text/") ? "text/plain" : JSON_TYPE) : chosen;
  const media = objectIn(content[chosen]);
  const isStructured = isJsonType(bodyType) || [FORM_TYPE, MULTIPART_TYPE].some((type) => bodyType.startsWith(type));
  const converted = isStructured ? schemas.convert(media.schema) : { type: "string", description: `As ${bodyType}` };
  const schema = schemas.flatten(converted);
  const listsFields = Object.keys(propertiesOf(schema)).length > 0 || schema.additionalProperties === false;
  if (typeOf(schema) === "object" && listsFields && !schema.anyOf && !isObject(schema.additionalProperties))
    return { bodyType, slots: fieldSlots(schema, media, bodyType, schemas) };

  const description = proseIn(requestBody.description);
  const whole = { ...(description && { description }), ...converted };
  return {
    bodyType,
    slots: [{ in: "whole-body", name: "body", schema: whole, required: requestBody.required === true }],
  };
}
