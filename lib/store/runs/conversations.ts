import { stringifyJson } from "../../core/json/json";
import type { Started } from "../../core/run/events";
import type { Conversation } from "../../generated/prisma/client";
import type { Database } from "../database";

export const conversationIdOf = ({ conversation, conversationId }: Started): string => conversationId ?? conversation;

/** The conversation's row after this run has started. An inner run has none, because it cannot be continued. */
export function conversationRowOf(started: Started): Conversation | undefined {
  const { parent, conversation, conversationId, agentId = null, by, via = null, context, earlierContext } = started;
  if (parent) return undefined;
  return {
    id: conversationIdOf(started),
    name: conversationId ? conversation : null,
    agentId,
    ownerId: by?.id ?? null,
    userIssuer: started.user?.issuer ?? null,
    userId: started.user?.id ?? null,
    via,
    context: context || earlierContext ? stringifyJson({ ...earlierContext, ...context }) : null,
  };
}

/** A turn that starts at the same moment is safe, because it writes the row again. */
export async function deleteEmptyConversations(db: Database, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const places = ids.map((_, i) => (db.shared ? `$${i + 1}` : "?"));
  await db.$executeRawUnsafe(
    `DELETE FROM "Conversation" WHERE "id" IN (${places})
     AND NOT EXISTS (SELECT 1 FROM "Run" WHERE "conversation" = "Conversation"."id")`,
    ...ids,
  );
}
