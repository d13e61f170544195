import { randomBytes } from "node:crypto";
import type { ChatLink } from "../core/chat-link";
import { parseJson } from "../core/json";
import type { Database } from "../store/database";

export type StoredLink = ChatLink & { agentId: string; token: string };

export const newToken = (): string => randomBytes(18).toString("base64url");

async function findLink(db: Database, where: { agentId: string } | { token: string }): Promise<StoredLink | undefined> {
  const row = await db.chatLink.findUnique({ where });
  return row ? { ...parseJson<ChatLink>(row.spec), agentId: row.agentId, token: row.token } : undefined;
}

export const linkOf = (db: Database, agentId: string) => findLink(db, { agentId });

export const linkWithToken = (db: Database, token: string) => findLink(db, { token });
