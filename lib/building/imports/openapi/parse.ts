import { CORE_SCHEMA, load, mergeTag } from "js-yaml";
import { invalid, messageOf } from "../../../core/errors";
import { isObject, type Json, type JsonObject, tryParseJson } from "../../../core/json/json";
import { SOURCE_LIMITS } from "../../../core/limits";
import { unfenced } from "../../../core/text/unfenced";
import { checkExpansion, tooLarge } from "./limits";
import { objectIn, textIn } from "./nodes";

const YAML = { schema: CORE_SCHEMA.withTags(mergeTag), json: true, maxDepth: 500 };

function parseText(text: string): Json {
  if (text.trim() === "") throw invalid("The document is empty.");
  if (/^\s*</.test(text))
    throw invalid(
      "This is a web page or XML. Use the JSON or YAML file behind it, often at /openapi.json or /swagger.json.",
    );
  try {
    return tryParseJson(text) ?? (load(text, YAML) as Json);
  } catch (error) {
    throw invalid(`The document is not valid JSON or YAML: ${messageOf(error).split("\n")[0]}.`);
  }
}

export function parseDocument(text: string): JsonObject {
  if (Buffer.byteLength(text) > SOURCE_LIMITS.documentBytes) throw tooLarge();
  const document = objectIn(parseText(unfenced(text).replace(/^\ufeff/, "")));
  checkExpansion(document);
  if (objectIn(document.info)._postman_id) throw invalid("This is a Postman collection. Convert it to OpenAPI first.");
  const version = textIn(document.openapi ?? document.swagger);
  if (!version) throw invalid('This is not an OpenAPI document: it has no "openapi" or "swagger" field at the top.');
  if (!/^[23](\.|$)/.test(version))
    throw invalid(`OpenAPI ${version} is not supported. Versions 2.0, 3.0 and 3.1 are.`);
  if (!isObject(document.paths) || Object.keys(document.paths).length === 0)
    throw invalid('The document has no operations: its "paths" is missing or empty.');
  return document;
}
