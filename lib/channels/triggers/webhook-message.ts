import { parse as parseForm } from "node:querystring";
import { TEMPLATE_PLACEHOLDER, type Webhook } from "../../core/definitions/trigger";
import { invalid, messageOf, ReinsError } from "../../core/errors";
import {
  asText,
  isObject,
  type Json,
  type JsonObject,
  nestsDeeperThan,
  parseJson,
  tryParseJson,
} from "../../core/json/json";
import { valueAt } from "../../core/json/json-pointer";
import { LIMITS } from "../../core/limits";
import { FORM_TYPE } from "../../core/tools/http";
import { isTextType } from "../../platform/net/read-body";

/** A field that is given more than once becomes a list. */
export const fieldsOf = (encoded: string) => parseForm(encoded, "&", "=", { maxKeys: 0 }) as JsonObject;

function parseByType(text: string, type: string): Json {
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
export function parseWebhookBody(text: string, contentType = ""): Json {
  const [type = "", ...parameters] = contentType.toLowerCase().split(/\s*;\s*/);
  if (!isTextType(type)) throw invalid(`A webhook takes JSON, a URL-encoded form or text, and not ${type}.`);
  if (parameters.some((parameter) => /^charset=(?!"?(utf-?8|us-ascii))/.test(parameter)))
    throw invalid("A webhook takes only text that is encoded as UTF-8.");
  const body = text && parseByType(text, type);
  if (nestsDeeperThan(body, LIMITS.jsonDepth)) throw invalid(`The body nests deeper than ${LIMITS.jsonDepth} levels.`);
  return body;
}

/** What a webhook received. */
export type Delivery = { body: Json; query: JsonObject; headers: JsonObject };

/** Shown for a field that the sender left out. An empty string would not tell the model that the field is missing. */
const MISSING = "(missing)";

const keysOf = (path: string) => (path.startsWith("headers.") ? path.toLowerCase() : path).split(".");

/** Fills in the template in one pass, so that a placeholder inside the sender's data stays plain text. */
export function messageFrom({ template = "{{body}}" }: Webhook, delivery: Delivery): string {
  let length = template.length;
  const message = template.replace(TEMPLATE_PLACEHOLDER, (placeholder, path: string) => {
    const value = valueAt(delivery, keysOf(path.trim()));
    const text = value === undefined ? MISSING : asText(value);
    length += text.length - placeholder.length;
    if (length > LIMITS.inputLength)
      throw new ReinsError("too_large", `The message would be longer than ${LIMITS.inputLength} characters.`);
    return text;
  });
  if (!message.trim()) throw invalid("The message is empty. Send a body, or give the webhook a template.");
  return message;
}
