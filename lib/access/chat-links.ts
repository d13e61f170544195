import { randomBytes } from "node:crypto";
import { VISITOR_PREFIX, VISITOR_SECRET_LENGTH } from "../core/chat";
import type { ChatLink } from "../core/definitions/chat-link";
import { parseJson } from "../core/json/json";
import type { Principal } from "../core/roles";
import type { Database } from "../store/database";
import type { GlobalStores } from "../store/stores";
import { hashOf } from "./api-keys";

export type StoredLink = ChatLink & { agentId: string; token: string };

export const newToken = (): string => randomBytes(18).toString("base64url");

async function findLink(db: Database, where: { agentId: string } | { token: string }): Promise<StoredLink | undefined> {
  const row = await db.chatLink.findUnique({ where });
  return row ? { ...parseJson<ChatLink>(row.spec), agentId: row.agentId, token: row.token } : undefined;
}

export const linkOf = (db: Database, agentId: string) => findLink(db, { agentId });

export const linkWithToken = (db: Database, token: string) => findLink(db, { token });

const VISITOR_KEY = new RegExp(`^([\\w-]+)\\.[\\w-]{${VISITOR_SECRET_LENGTH},200}$`);

/**
 * A visitor's key is a chat link's token and a secret that the browser chose. Each secret is a different visitor.
 * The key works only while the agent is published.
 */
export async function visitorOf({ db, definitions }: GlobalStores, key: string): Promise<Principal | undefined> {
  const token = VISITOR_KEY.exec(key)?.[1];
  const link = token && (await linkWithToken(db, token));
  const agent = link && definitions.withId("agent", link.agentId);
  if (!agent || !(await db.version.count({ where: { agentId: agent.id, withdrawn: false } }))) return undefined;
  const hash = hashOf(key).slice(0, 32);
  return {
    id: VISITOR_PREFIX + hash,
    name: `Visitor ${hash.slice(0, 6)}`,
    role: "visitor",
    agentId: agent.id,
    projectId: agent.projectId,
    limitedToProject: true,
  };
}
