import { unescape as decodeLogin } from "node:querystring";
import { type Auth, type Connection, MAX_SECRETS } from "../../core/definitions/connection";
import type { Model } from "../../core/definitions/model";
import { invalid } from "../../core/errors";
import { slugOf, uniqueName } from "../../core/text/unique-name";
import { splitLogin } from "../../core/tools/sql";
import type { Catalog } from "../../store/definitions/catalog";

const MAX_STEM_LENGTH = 64;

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

/** Keeps the stored API key if the request leaves it out, unless the origin has changed. */
export const modelKeepingSecret = (model: Model, stored?: Model): Model => ({
  ...model,
  apiKey:
    (model.apiKey ?? (stored && sameOrigin(model.baseUrl, stored.baseUrl) ? stored.apiKey : undefined)) || undefined,
});

const sameRecipient = (a?: Auth, b?: Auth) =>
  a?.type === "oauth2" && b?.type === "oauth2" ? sameOrigin(a.tokenUrl, b.tokenUrl) : a?.type === b?.type;

/** Moves a login from a database address to `auth`. Hosts put the password in the address, which the API shows. */
function withLoginMoved(connection: Connection): Connection {
  if (connection.kind !== "postgres") return connection;
  const { address, username, password = "" } = splitLogin(connection.baseUrl);
  if (username === undefined) return connection;
  const given = { username: decodeLogin(username), password: decodeLogin(password) || secretOf(connection.auth) };
  return { ...connection, baseUrl: address, auth: { type: "basic", ...given } };
}

/** Repairs connections from release 0.1, which left the login in the address if the password contained #, / or ?. */
export async function moveStoredLogins(catalog: Catalog): Promise<void> {
  const moved = () =>
    catalog.list("connection").flatMap((entry) => {
      const spec = withLoginMoved(entry.spec);
      return spec === entry.spec ? [] : { ...entry, spec };
    });
  if (moved().length > 0) await catalog.edit(() => ({ write: moved() }));
}

const sendsNothing = (auth?: Auth) => (auth?.type ?? "none") === "none";

export function connectionKeepingSecret(given: Connection, stored?: Connection): Connection {
  const connection = withLoginMoved(given);
  const kept = stored && sameOrigin(connection.baseUrl, stored.baseUrl) ? stored : undefined;
  const auth = connection.auth ?? kept?.auth;
  const keptKeys = kept?.moreKeys ?? [];
  const isTurnedOff = sendsNothing(auth) && !sendsNothing(kept?.auth);
  return {
    ...connection,
    auth: withSecret(auth, secretOf(auth) ?? (sameRecipient(auth, kept?.auth) ? secretOf(kept?.auth) : undefined)),
    moreKeys: (connection.moreKeys ?? (isTurnedOff ? undefined : kept?.moreKeys))?.map(({ in: place, name, key }) => {
      const sameName = keptKeys.filter((other) => other.name === name);
      const earlier = sameName.find((other) => other.in === place) ?? sameName[0];
      return { in: place, name, key: (key ?? earlier?.key) || undefined };
    }),
    secrets: (connection.secrets ?? kept?.secrets)?.map(({ name, value }) => ({
      name,
      value: (value ?? kept?.secrets?.find((other) => other.name === name)?.value) || undefined,
    })),
  };
}

/**
 * Adds a secret under an unused name based on `wanted`. It never replaces a secret, because other tools may send it.
 */
export function withSecretAdded(connection: Connection, wanted: string, value: string | undefined) {
  const { secrets = [] } = connection;
  const stem = slugOf(wanted.replace(/\W/g, "_")).slice(0, MAX_STEM_LENGTH) || "secret";
  const name = uniqueName(stem, (other) => secrets.some((secret) => secret.name === other));
  if (secrets.length >= MAX_SECRETS) throw invalid(`A connection holds at most ${MAX_SECRETS} secrets.`);
  return { name, connection: { ...connection, secrets: [...secrets, { name, value }] } };
}

export const publicModel = ({ apiKey, ...model }: Model) => ({ ...model, hasSecret: apiKey !== undefined });

export const publicConnection = (connection: Connection) => ({
  ...connection,
  auth: withSecret(connection.auth, undefined),
  moreKeys: connection.moreKeys?.map(({ key, ...place }) => ({ ...place, hasSecret: key !== undefined })),
  secrets: connection.secrets?.map(({ name, value }) => ({ name, hasSecret: value !== undefined })),
  hasSecret: secretOf(connection.auth) !== undefined,
});
