import type { ApiKey, Auth, Connection } from "../../../core/definitions/connection";
import { NotSentError } from "../../../core/errors";
import type { Secret } from "../../../platform/net/scrub";
import { type Incoming, type Outgoing, send } from "../../../platform/net/send";
import type { Field } from "./body";
import { secretsOfKey } from "./key-secrets";
import { addAddressSecrets } from "./named-secrets";
import { accessToken, forgetToken } from "./oauth";
import type { HttpRequest } from "./request";

function requireSecret(secret: string | undefined): string {
  if (secret === undefined)
    throw new NotSentError("invalid_input", "The connection has no secret. Enter it under Connections.");
  return secret;
}

const keysOf = ({ auth, moreKeys = [] }: Connection): ApiKey[] =>
  auth?.type === "api-key" ? [auth, ...moreKeys] : moreKeys;

/** Keys that go in the body must be there before it is written. */
export const bodyKeysOf = (connection: Connection): Field[] =>
  keysOf(connection)
    .filter((key) => key.in === "body")
    .map(({ name, key }) => ({ in: "body", name, value: requireSecret(key) }));

function addKey({ url, headers }: HttpRequest, { in: place, name, key: stored }: ApiKey): Secret[] {
  const key = requireSecret(stored);
  const pair = `${encodeURIComponent(name)}=${encodeURIComponent(key)}`;
  if (place === "header") headers[name.toLowerCase()] = key;
  if (place === "cookie") headers.cookie = [`${name}=${key}`, headers.cookie ?? []].flat().join("; ");
  if (place === "query") {
    if (url.searchParams.has(name)) url.searchParams.delete(name);
    url.search += url.search ? `&${pair}` : pair;
  }
  return secretsOfKey(name, key);
}

async function addAuthorization({ headers }: HttpRequest, auth: Auth | undefined): Promise<Secret[]> {
  if (auth?.type === "basic") {
    const pair = `${auth.username}:${auth.password ?? ""}`;
    const encoded = Buffer.from(pair).toString("base64");
    headers.authorization = `Basic ${encoded}`;
    return [
      { value: encoded, forms: [headers.authorization] },
      { value: auth.password ?? "", forms: [pair] },
    ];
  }
  if (auth?.type !== "bearer" && auth?.type !== "oauth2") return [];
  const token =
    auth.type === "bearer" ? requireSecret(auth.token) : await accessToken(auth, requireSecret(auth.clientSecret));
  headers.authorization = `Bearer ${token}`;
  return [{ value: token, forms: [headers.authorization] }];
}

/**
 * Sends a request with a connection's credentials. `onSending` gets the final request and the secrets in it, so that
 * they can be masked.
 */
export async function sendAuthorized(
  request: HttpRequest & Outgoing,
  connection: Connection,
  onSending: (request: HttpRequest, secrets: Secret[]) => void,
): Promise<Incoming> {
  const { auth } = connection;
  const keys = [
    ...addAddressSecrets(request.url, connection),
    ...keysOf(connection).flatMap((key) => addKey(request, key)),
    // Mask all the connection's secrets, because one tool may read back what another tool sent.
    ...(connection.secrets ?? []).map(({ value = "" }) => ({ value })),
  ];
  async function attempt() {
    onSending(request, [...keys, ...(await addAuthorization(request, auth))]);
    return send(request);
  }
  const response = await attempt();
  if (response.statusCode !== 401 || response.accepted || auth?.type !== "oauth2") return response;
  // A token can be revoked before it expires. A retry is safe, because a 401 without an earlier 303 means that nothing
  // was done.
  await response.body.dump();
  forgetToken(auth);
  return attempt();
}
