import type { ApiKey, Auth, Connection } from "../../../core/definitions/connection";
import { splitAt } from "./parse";

/** What documentation writes where the real key goes. */
const PLACEHOLDER = /(^| )(\$\{?[A-Z_][A-Z\d_]*\}?|<[^<>]+>|\{\{?[\w -]+\}\}?|YOUR[_-][\w-]+)$/;

/** The secret, unless it is a placeholder for one. */
export const real = (secret: string) => (PLACEHOLDER.test(secret) ? undefined : secret);

function basic(login: string): Auth {
  const [username, password] = splitAt(login, ":");
  // Some APIs take the key as the user name, which a connection would show. As a whole header it stays secret.
  if (password === "" && real(username))
    return {
      type: "api-key",
      in: "header",
      name: "Authorization",
      key: `Basic ${Buffer.from(`${username}:`).toString("base64")}`,
    };
  return { type: "basic", username: real(username) ?? "", password: real(password) };
}

function authOf({ in: place, name, key = "" }: ApiKey): Auth {
  const [scheme, rest] = name.toLowerCase() === "authorization" ? splitAt(key, " ") : [];
  if (/^bearer$/i.test(scheme ?? "") && rest) return { type: "bearer", token: real(rest.trim()) };
  return { type: "api-key", in: place, name, key: real(key) };
}

export function connectionFor(baseUrl: string, login: string | undefined, keys: ApiKey[]): Connection {
  const all = [...(login === undefined ? [] : [basic(login)]), ...keys.map(authOf)];
  const auth = all.find(({ type }) => type !== "api-key") ?? all[0] ?? { type: "none" };
  const moreKeys = all.flatMap((other) =>
    other !== auth && other.type === "api-key" ? [{ in: other.in, name: other.name, key: other.key }] : [],
  );
  return { kind: "http", baseUrl, auth, ...(moreKeys.length > 0 && { moreKeys }) };
}
