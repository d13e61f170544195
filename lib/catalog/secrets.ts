import { unescape as decodeLogin } from "node:querystring";
import type { Auth, Connection } from "../core/definitions/connection";
import type { Model } from "../core/definitions/model";

const SECRET_FIELD: Record<Auth["type"], string | undefined> = {
  none: undefined,
  bearer: "token",
  "api-key": "key",
  basic: "password",
  oauth2: "clientSecret",
};

function secretOf(auth: Auth | undefined): string | undefined {
  const field = auth && SECRET_FIELD[auth.type];
  return field && (auth as Record<string, string | undefined>)[field];
}

function withSecret(auth: Auth | undefined, secret: string | undefined): Auth | undefined {
  const field = auth && SECRET_FIELD[auth.type];
  return field ? { ...auth, [field]: secret || undefined } : auth;
}

function sameOrigin(a: string, b: string): boolean {
  const [first, second] = [new URL(a), new URL(b)];
  return first.protocol === second.protocol && first.host === second.host;
}

/** A secret that is left out stays, but never follows a definition to another origin. */
export const modelKeepingSecret = (model: Model, stored?: Model): Model => ({
  ...model,
  apiKey:
    (model.apiKey ?? (stored && sameOrigin(model.baseUrl, stored.baseUrl) ? stored.apiKey : undefined)) || undefined,
});

const sameRecipient = (a?: Auth, b?: Auth) =>
  a?.type === "oauth2" && b?.type === "oauth2" ? sameOrigin(a.tokenUrl, b.tokenUrl) : a?.type === b?.type;

/** Database hosts hand out one address with the password in it, and an address is not write-only. */
function withLoginMoved(connection: Connection): Connection {
  if (connection.kind !== "postgres") return connection;
  const url = new URL(connection.baseUrl);
  if (!url.username && !url.password) return connection;
  const given = {
    username: decodeLogin(url.username),
    password: decodeLogin(url.password) || secretOf(connection.auth),
  };
  const baseUrl = Object.assign(url, { username: "", password: "" }).href;
  return { ...connection, baseUrl, auth: { type: "basic", ...given } };
}

export function connectionKeepingSecret(given: Connection, stored?: Connection): Connection {
  const connection = withLoginMoved(given);
  const kept = stored && sameOrigin(connection.baseUrl, stored.baseUrl) ? stored : undefined;
  const auth = connection.auth ?? kept?.auth;
  return {
    ...connection,
    auth: withSecret(auth, secretOf(auth) ?? (sameRecipient(auth, kept?.auth) ? secretOf(kept?.auth) : undefined)),
    moreKeys: (connection.moreKeys ?? kept?.moreKeys)?.map((more) => ({
      ...more,
      key: (more.key ?? kept?.moreKeys?.find(({ name }) => name === more.name)?.key) || undefined,
    })),
  };
}

export const publicModel = ({ apiKey, ...model }: Model) => ({ ...model, hasSecret: apiKey !== undefined });

export const publicConnection = (connection: Connection) => ({
  ...connection,
  auth: withSecret(connection.auth, undefined),
  moreKeys: connection.moreKeys?.map(({ key, ...place }) => place),
  hasSecret: secretOf(connection.auth) !== undefined,
});
