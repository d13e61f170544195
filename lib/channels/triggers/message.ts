import { TEMPLATE_PLACEHOLDER, type Webhook } from "../../core/definitions/trigger";
import { invalid, ReinsError } from "../../core/errors";
import { asText, type Json, type JsonObject } from "../../core/json/json";
import { valueAt } from "../../core/json/json-pointer";
import { LIMITS } from "../../core/limits";

/** What a webhook received. */
export type Delivery = { body: Json; query: JsonObject; headers: JsonObject };

/** Senders leave optional fields out, and a gap in a sentence would not tell the model so. */
const MISSING = "(missing)";

const keysOf = (path: string) => (path.startsWith("headers.") ? path.toLowerCase() : path).split(".");

/** Substitutes in one pass, so a placeholder that the sender wrote stays text. */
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
