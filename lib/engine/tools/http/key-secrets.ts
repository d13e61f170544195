import type { ActionOf } from "../../../core/definitions/actions";
import type { Tool } from "../../../core/definitions/tool";
import { tryParseJson } from "../../../core/json/json";
import {
  DISTINCTIVE_LENGTH,
  isTypedKey,
  secretsWithin,
  typedValuesOf,
  WELL_KNOWN_KEY,
} from "../../../core/tools/likely-secrets";
import type { Secret } from "../../../platform/net/scrub";
import { percentEncoded } from "./styles";

/**
 * A short key is masked only next to its name. A long key is masked by itself, which keeps the surrounding JSON valid.
 */
function named(name: string, key: string): Secret {
  // In a query, URL also escapes the apostrophe.
  const encoded = percentEncoded(key).replaceAll("'", "%27");
  if (key.length >= DISTINCTIVE_LENGTH) return { value: key, forms: [encoded] };
  const labelled = [name, name.toLowerCase()].flatMap((as) => [
    `${as}: ${key}`,
    `${as}=${key}`,
    ...[JSON.stringify(key), key].flatMap((json) => [`"${as}":${json}`, `"${as}": ${json}`]),
    `"${as}"\r\n\r\n${key}`,
  ]);
  const pairs = [encoded, percentEncoded(key)].map((value) => `${percentEncoded(name)}=${value}`);
  return { value: key, forms: [...pairs, ...labelled] };
}

const innerSecretsOf = (text: string) => secretsWithin(text).map(({ name, value }) => named(name, value));

/** A key, and the parts of it that may be echoed alone: one cookie of several, or "Token abc" without its first word. */
export function secretsOfKey(name: string, key: string): Secret[] {
  const list = key.startsWith("[") ? tryParseJson(key) : undefined;
  const items = Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];
  return [
    ...[key, ...items].map((value) => named(name, value)),
    { value: key.replace(/^\w+ /, "") },
    ...innerSecretsOf(key),
  ];
}

const typedSecrets = new WeakMap<Tool, Secret[]>();

/**
 * The secrets in a tool's own definition: credentials that validation allows, and keys in the path, as in a Slack
 * webhook.
 */
export function secretsTypedInto(tool: Tool, action: ActionOf<"http">): Secret[] {
  const secrets = typedSecrets.get(tool) ?? [
    ...typedValuesOf(action, tool.bindings).flatMap((typed) =>
      isTypedKey(typed) ? secretsOfKey(typed.name, typed.value) : innerSecretsOf(typed.value),
    ),
    ...(action.path.match(WELL_KNOWN_KEY) ?? []).map((value) => ({ value })),
  ];
  typedSecrets.set(tool, secrets);
  return secrets;
}
