import { parse as parseForm } from "node:querystring";
import { invalid, messageOf } from "../../core/errors";
import { isObject, type Json, type JsonObject, nestsDeeperThan, parseJson, tryParseJson } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import { FORM_TYPE } from "../../core/tools/http";
import { isTextType } from "../../platform/net/read-body";

/** A field that is given more than once becomes a list. */
export const fieldsOf = (encoded: string) => parseForm(encoded, "&", "=", { maxKeys: 0 }) as JsonObject;

function parsed(text: string, type: string): Json {
  if (/[/+]json$/.test(type)) {
    try {
      return parseJson(text);
    } catch (error) {
      throw invalid(`The body is not valid JSON: ${messageOf(error)}.`);
    }
  }
  // Senders often mislabel JSON: curl calls it a form, and fetch calls it text.
  const json = tryParseJson(text);
  if (isObject(json) || Array.isArray(json)) return json;
  return type === FORM_TYPE ? fieldsOf(text) : text;
}

/** A webhook's body as a value: JSON as it is, a form as its fields, and other text as a string. */
export function bodyOf(text: string, contentType = ""): Json {
  const [type = "", ...parameters] = contentType.toLowerCase().split(/\s*;\s*/);
  if (!isTextType(type)) throw invalid(`A webhook takes JSON, a URL-encoded form or text, and not ${type}.`);
  if (parameters.some((parameter) => /^charset=(?!"?(utf-?8|us-ascii))/.test(parameter)))
    throw invalid("A webhook takes only text that is encoded as UTF-8.");
  const body = text && parsed(text, type);
  if (nestsDeeperThan(body, LIMITS.jsonDepth)) throw invalid(`The body nests deeper than ${LIMITS.jsonDepth} levels.`);
  return body;
}
