import { isObject, type Json, type JsonObject } from "../../../core/json/json";
import { typeOf } from "../../../core/json/schema-node";
import { FORM_TYPE, isJsonType, MULTIPART_TYPE, usuallyHasBody } from "../../../core/tools/http";
import { propertiesOf, requiredOf } from "../../../core/tools/tool-rules";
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

type Body = {
  bodyType: string;
  slots: Slot[];
  /** The fields that an optional body must have, if it is sent at all. */
  neededIfSent?: string[];
  /** It takes fields beyond those that it lists. */
  isOpen?: boolean;
};

function isFile(node: Json | undefined, schemas: Schemas): boolean {
  const schema = schemas.flatten(node ?? {});
  return schema.format === "binary" || schemas.flatten(schema.items ?? {}).format === "binary";
}

function fieldSlots(schema: JsonObject, media: JsonObject, bodyType: string, schemas: Schemas): Slot[] {
  const required = requiredOf(schema);
  const properties = { ...Object.fromEntries(required.map((name) => [name, {}])), ...propertiesOf(schema) };
  const isForm = bodyType.startsWith(FORM_TYPE);
  const isReadOnly = schemas.readOnlyIn(media.schema);
  const fields = Object.entries(properties)
    .filter(([name]) => !isReadOnly(name))
    .map(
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

function optional(body: Body): Body {
  const needed = body.slots.filter((slot) => slot.required);
  if (needed.length === 0) return body;
  const slots = body.slots.map((slot) => {
    if (!slot.required || body.slots.length === 1) return { ...slot, required: false };
    const description = [slot.schema.description, "Required with any other field of the body."]
      .filter(Boolean)
      .join("\n");
    return { ...slot, required: false, schema: { ...slot.schema, description } };
  });
  // An empty object would not be valid. With no type, a body is JSON, and is sent only if it has fields.
  const bodyType = body.bodyType === JSON_TYPE ? "none" : body.bodyType;
  return {
    ...body,
    bodyType,
    slots,
    neededIfSent: needed.filter((slot) => slot.in === "body").map(({ name }) => name),
  };
}

/** An object's fields become inputs of their own. Any other body is one input. */
export function bodyOf(method: string, requestBody: JsonObject, schemas: Schemas): Body {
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
  const isOpen = schema.additionalProperties === true;
  // An input that the tool does not list goes into the body only where the method usually has one.
  const needsOwnInput = schema.anyOf || isObject(schema.additionalProperties) || (isOpen && !usuallyHasBody(method));
  const description = proseIn(requestBody.description);
  const whole = { ...(description && { description }), ...converted };
  const body: Body =
    typeOf(schema) === "object" && listsFields && !needsOwnInput
      ? { bodyType, isOpen, slots: fieldSlots(schema, media, bodyType, schemas) }
      : { bodyType, slots: [{ in: "whole-body", name: "body", schema: whole, required: true }] };
  return requestBody.required === true ? body : optional(body);
}

/** The input schema's keywords that apply to the whole body, given the inputs that its slots became. */
export function rulesFor({ neededIfSent = [], isOpen }: Body, inputs: Map<string, Slot>): JsonObject {
  const fields = [...inputs].filter(([, slot]) => slot.in === "body");
  const needed = fields.filter(([, { name }]) => neededIfSent.includes(name)).map(([input]) => input);
  const dependencies = fields
    .map(([input]) => [input, needed.filter((other) => other !== input)] as const)
    .filter(([, others]) => others.length > 0);
  return {
    ...(isOpen && { additionalProperties: true }),
    ...(dependencies.length > 0 && { dependentRequired: Object.fromEntries(dependencies) }),
  };
}
