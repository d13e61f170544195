import { randomBytes } from "node:crypto";
import { VISITOR_PREFIX, VISITOR_SECRET_LENGTH } from "../core/chat";
import { type ChatLink, chatLinkSchema } from "../core/definitions/chat-link";
import { ReinsError } from "../core/errors";
import { parseJson } from "../core/json/json";
import type { Principal } from "../core/roles";
import { siteIssuer } from "../core/users";
import { type Database, type Queries, readSetting, type Statement, writeSetting } from "../store/database";
import type { GlobalStores } from "../store/stores";
import { hashOf } from "./api-keys";
import { verifyUserToken } from "./user-tokens";

export type StoredLink = ChatLink & { agentId: string; token: string };

export const newToken = (): string => randomBytes(18).toString("base64url");

async function findLink(db: Database, where: { agentId: string } | { token: string }): Promise<StoredLink | undefined> {
  const row = await db.chatLink.findUnique({ where });
  // Parsing adds the defaults of settings that are newer than the link.
  return row ? { ...chatLinkSchema.parse(parseJson(row.spec)), agentId: row.agentId, token: row.token } : undefined;
}

export const linkOf = (db: Database, agentId: string) => findLink(db, { agentId });

export const linkWithToken = (db: Database, token: string) => findLink(db, { token });

/** The signing secret is a setting, and no part of the link's `spec`, so that it is never shown or exported with it. */
const secretKey = (agentId: string) => `signing-secret/${agentId}`;

type SecretStores = Pick<GlobalStores, "db" | "vault">;

export async function signingSecretOf({ db, vault }: SecretStores, agentId: string): Promise<string | undefined> {
  const sealed = await readSetting(db, secretKey(agentId));
  return sealed && vault.open(sealed);
}

export async function replaceSigningSecret({ db, vault }: SecretStores, agentId: string): Promise<string> {
  const secret = randomBytes(32).toString("base64url");
  await writeSetting(db, secretKey(agentId), vault.seal(secret));
  return secret;
}

export const deletingSigningSecret = (db: Queries, agentId: string): Statement =>
  db.setting.deleteMany({ where: { key: secretKey(agentId) } });

/** The statements that turn a link off. */
export const deletingLink = (db: Queries, agentId: string): Statement[] => [
  db.chatLink.deleteMany({ where: { agentId } }),
  deletingSigningSecret(db, agentId),
];

const VISITOR_KEY = new RegExp(`^([\\w-]+)\\.(?:[\\w-]{${VISITOR_SECRET_LENGTH},200}|([\\w-]+\\.[\\w-]+\\.[\\w-]*))$`);

/** The name goes into the audit log, so it holds nothing personal. */
function actorFrom(label: string, identity: string) {
  const hash = hashOf(identity).slice(0, 32);
  return { id: VISITOR_PREFIX + hash, name: `${label} ${hash.slice(0, 6)}` };
}

/**
 * A visitor's key is a chat link's token, and either a secret that the browser chose or a user token. Each secret is a
 * different visitor, and all of one customer's tokens are the same visitor. The key works only while the agent is published.
 */
export async function visitorOf(stores: GlobalStores, key: string): Promise<Principal | undefined> {
  const { db, definitions } = stores;
  const [, token, userToken] = VISITOR_KEY.exec(key) ?? [];
  const link = token && (await linkWithToken(db, token));
  const agent = link && definitions.withId("agent", link.agentId);
  if (!agent || !(await db.version.count({ where: { agentId: agent.id, withdrawn: false } }))) return undefined;

  const access = { role: "visitor", agentId: agent.id, projectId: agent.projectId, limitedToProject: true } as const;
  if (!userToken) {
    if (link.signInRequired) throw new ReinsError("forbidden", "This chat is only for customers who are signed in.");
    return { ...actorFrom("Visitor", key), ...access };
  }
  const details = await verifyUserToken(userToken, await signingSecretOf(stores, agent.id));
  const customer = { issuer: siteIssuer(agent.id), ...details };
  return { ...actorFrom("Customer", `${customer.issuer}\n${customer.id}`), ...access, customer };
}
