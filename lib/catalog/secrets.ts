import type { Auth, Connection } from "../core/definitions/connection";
import type { Model } from "../core/definitions/model";

const SECRET_FIELD: Record<Auth["type"], string | undefined> = {
  none: undefined,
  bearer: "token",
  "api-key": "key",
  basic: "password",
};

function secretOf(auth: Auth | undefined): string | undefined {
  const field = auth && SECRET_FIELD[auth.type];
  return field && (auth as Record<string, string | undefined>)[field];
}

function withSecret(auth: Auth | undefined, secret: string | undefined): Auth | undefined {
  const field = auth && SECRET_FIELD[auth.type];
  return field ? { ...auth, [field]: secret || undefined } : auth;
}

function sameOrigin(a: { baseUrl: string }, b: { baseUrl: string }): boolean {
  const [first, second] = [new URL(a.baseUrl), new URL(b.baseUrl)];
  return first.protocol === second.protocol && first.host === second.host;
}

/** A secret that is left out stays, but never follows a definition to another origin. */
export const modelKeepingSecret = (model: Model, stored?: Model): Model => ({
  ...model,
  apiKey: (model.apiKey ?? (stored && sameOrigin(model, stored) ? stored.apiKey : undefined)) || undefined,
});

export function connectionKeepingSecret(connection: Connection, stored?: Connection): Connection {
  const kept = stored && sameOrigin(connection, stored) ? stored.auth : undefined;
  const auth = connection.auth ?? kept;
  return {
    ...connection,
    auth: withSecret(auth, secretOf(auth) ?? (kept?.type === auth?.type ? secretOf(kept) : undefined)),
  };
}

export const publicModel = ({ apiKey, ...model }: Model) => ({ ...model, hasSecret: apiKey !== undefined });

export const publicConnection = (connection: Connection) => ({
  ...connection,
  auth: withSecret(connection.auth, undefined),
  hasSecret: secretOf(connection.auth) !== undefined,
});
