import type { ApiKey, Auth, Connection } from "../../../core/definitions/connection";
import { asText } from "../../../core/json/json";
import { isLikelySecret, isNamedSecret, isTypedKey, secretsWithin } from "../../../core/tools/likely-secrets";
import { splitAt } from "./parse";
import type { Value } from "./values";

/** What documentation writes where the real key goes. */
const PLACEHOLDER = /(^| )(\$\{?[A-Z_][A-Z\d_]*\}?|<[^<>]+>|\{\{?[\w -]+\}\}?|YOUR[_-][\w-]+)$/;

/** The secret, unless it is a placeholder for one. */
export const unlessPlaceholder = (secret: string) => (PLACEHOLDER.test(secret) ? undefined : secret);

function basic(login: string): Auth {
  const [username, password] = splitAt(login, ":");
  // Some APIs take the key as the user name. The API shows user names, so the whole header is stored as a secret
  // instead.
  if (password === "" && unlessPlaceholder(username))
    return {
      type: "api-key",
      in: "header",
      name: "Authorization",
      key: `Basic ${Buffer.from(`${username}:`).toString("base64")}`,
    };
  return { type: "basic", username: unlessPlaceholder(username) ?? "", password: unlessPlaceholder(password) };
}

function authOf({ in: place, name, key = "" }: ApiKey): Auth {
  const [scheme, token] = name.toLowerCase() === "authorization" ? splitAt(key, " ") : [];
  if (/^bearer$/i.test(scheme ?? "") && token) return { type: "bearer", token: unlessPlaceholder(token.trim()) };
  return { type: "api-key", in: place, name, key: unlessPlaceholder(key) };
}

export function connectionFor(baseUrl: string, login: string | undefined, keys: ApiKey[]): Connection {
  const all = [...(login === undefined ? [] : [basic(login)]), ...keys.map(authOf)];
  const auth = all.find(({ type }) => type !== "api-key") ?? all[0] ?? { type: "none" };
  const moreKeys = all.flatMap((other) =>
    other !== auth && other.type === "api-key" ? [{ in: other.in, name: other.name, key: other.key }] : [],
  );
  return { kind: "http", baseUrl, auth, ...(moreKeys.length > 0 && { moreKeys }) };
}

/** Shorter secrets turn up in other values by chance. */
const MIN_REPEATED_LENGTH = 8;

const namedValueOf = ({ in: place, name, value = "" }: Value) => ({ in: place, name, value: asText(value) });

const isText = ({ value }: Value) => typeof [value].flat()[0] === "string";

/**
 * Marks the values that look secret, and the values that contain one of those, such as a form field with a cookie's
 * token.
 */
export function withSuspects(values: Value[], login = ""): Value[] {
  const looksSecret = (value: Value) => {
    if (value.in === "path") return value.suspect;
    const named = namedValueOf(value);
    if (typeof value.value === "number") return isTypedKey(named);
    return isText(value) ? named.value !== "" && isLikelySecret(named) : secretsWithin(named.value).length > 0;
  };
  const known = values
    .filter(looksSecret)
    .map((value) => namedValueOf(value).value)
    .flatMap((text) => [text.replace(/^\w+ /, ""), ...secretsWithin(text).map(({ value }) => value)])
    .concat(splitAt(login, ":")[1])
    .filter((text) => text.length >= MIN_REPEATED_LENGTH && /\d/.test(text) && unlessPlaceholder(text));
  const spellings = [...new Set(known.flatMap((text) => [text, encodeURIComponent(text.toWellFormed())]))];
  const repeats = ({ value }: { value: string }) => spellings.some((secret) => value.includes(secret));
  return values.map((value) => ({ ...value, suspect: looksSecret(value) || repeats(namedValueOf(value)) }));
}

/** Whether a connection can send this secret with every call. Other secrets are sent by this tool alone. */
export const fitsConnection = (value: Value) =>
  ["header", "query", "body"].includes(value.in) &&
  !value.within?.length &&
  !value.contentType &&
  /^[\w.-]+$/.test(value.name) &&
  isText(value) &&
  isNamedSecret(namedValueOf(value));
