import { upgradeFromTwoToThree } from "@scalar/openapi-parser";
import type { JsonObject } from "../../../core/json/json";
import { FORM_TYPE, MULTIPART_TYPE } from "../../../core/tools/http";
import { listIn, objectIn, textIn } from "./nodes";
import type { FoundOperation } from "./operations";

const STYLE_OF_FORMAT: Record<string, string> = { ssv: "spaceDelimited", pipes: "pipeDelimited", tsv: "tabDelimited" };

const styleOf = ({ collectionFormat }: JsonObject) => ({
  style: STYLE_OF_FORMAT[textIn(collectionFormat)] ?? "form",
  explode: collectionFormat === "multi",
});

/** The upgrade library keeps only the type of a form field, and drops `tsv`. So both are converted here first. */
function prepared(operation: JsonObject, document: JsonObject): JsonObject {
  const all = listIn(operation.parameters).map(objectIn);
  const consumes = listIn(operation.consumes ?? document.consumes).map(textIn);
  const fields = all.filter((parameter) => parameter.in === "formData");
  const parameters = all
    .filter((parameter) => parameter.in && parameter.in !== "formData")
    .map((parameter) => (parameter.collectionFormat === "tsv" ? { ...parameter, ...styleOf(parameter) } : parameter));
  if (fields.length === 0)
    return { ...operation, parameters, consumes: consumes.length > 0 ? consumes : ["application/json"] };

  const byName = (partOf: (field: JsonObject) => JsonObject) =>
    Object.fromEntries(fields.map((field) => [textIn(field.name), partOf(field)]));
  const required = fields.filter((field) => field.required).map(({ name }) => textIn(name));
  const isMultipart =
    fields.some(({ type }) => type === "file") || consumes.some((type) => type.startsWith(MULTIPART_TYPE));
  const content = {
    schema: { type: "object", properties: byName((field) => field), required },
    encoding: byName(styleOf),
  };
  return {
    ...operation,
    parameters: parameters.filter((parameter) => parameter.in !== "body"),
    requestBody: { required: required.length > 0, content: { [isMultipart ? MULTIPART_TYPE : FORM_TYPE]: content } },
  };
}

/** Turns Swagger 2.0, and the operations found in it, into OpenAPI 3. */
export function upgraded(
  swagger: JsonObject,
  found: FoundOperation[],
  address?: URL,
): { document: JsonObject; found: FoundOperation[] } {
  const paths = found.map((one) => ("operation" in one ? { get: prepared(one.operation, swagger) } : {}));
  const schemes = listIn(swagger.schemes ?? [address?.protocol.replace(":", "") ?? "https"]);
  const document = upgradeFromTwoToThree({
    ...swagger,
    swagger: "2.0",
    host: swagger.host || address?.host,
    schemes: schemes.includes("https") ? ["https"] : schemes,
    // Shared parameters and responses are already resolved in each operation.
    parameters: {},
    responses: {},
    paths: structuredClone({ ...paths }),
  }) as JsonObject;
  const operationAt = (i: number) => objectIn(objectIn(objectIn(document.paths)[i]).get);
  return { document, found: found.map((one, i) => ("operation" in one ? { ...one, operation: operationAt(i) } : one)) };
}
