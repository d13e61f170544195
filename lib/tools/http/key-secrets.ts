import { WELL_KNOWN_KEYS } from "../../core/credential-names";
import type { ActionOf } from "../../core/definitions/actions";
import type { Tool } from "../../core/definitions/tool";
import { typedKeysOf } from "../../core/typed-keys";
import type { Secret } from "../../net/scrub";

const WELL_KNOWN = new RegExp(WELL_KNOWN_KEYS.join("|"), "g");

/** A key, with the forms in which it is sent and echoed beside its name. */
export function secretsOfKey(name: string, key: string): Secret[] {
  const pair = [name, key].map((text) => encodeURIComponent(text.toWellFormed())).join("=");
  const labelled = [name, name.toLowerCase()].flatMap((as) => [
    `${as}: ${key}`,
    `${as}=${key}`,
    `"${as}":"${key}"`,
    `"${as}": "${key}"`,
    `"${as}"\r\n\r\n${key}`,
  ]);
  // A whole header such as "Token abc" may be echoed without its first word.
  return [{ value: key, forms: [pair, ...labelled] }, { value: key.replace(/^\w+ /, "") }];
}

const typedSecrets = new WeakMap<Tool, Secret[]>();

/** What a tool itself holds: credentials too short to be refused, and keys in its path, such as a Slack webhook's. */
export function secretsTypedInto(tool: Tool, action: ActionOf<"http">): Secret[] {
  const secrets = typedSecrets.get(tool) ?? [
    ...typedKeysOf(action, tool.bindings).flatMap(({ name, value }) => secretsOfKey(name, value)),
    ...([action.path, ...Object.values(action.headers ?? {})].join("\n").match(WELL_KNOWN) ?? []).map((value) => ({
      value,
    })),
  ];
  typedSecrets.set(tool, secrets);
  return secrets;
}
