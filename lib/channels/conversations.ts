// Which runs and conversations belong to a principal.

import type { Caller } from "../access/authorize";
import { ReinsError } from "../core/errors";
import type { Via } from "../core/run/events";
import { isOver, type Status } from "../core/run/run-state";
import type { Database } from "../store/database";

export class ConversationBusyError extends ReinsError {
  constructor(readonly lastRunId: string) {
    super("conflict", "This was not sent, as the last message is not done yet.");
  }
}

export const isOwnRun = async ({ db, principal }: Caller, id: string, agentId?: string): Promise<boolean> =>
  (await db.run.count({ where: { id, agentId, startedBy: principal.id } })) > 0;

export const lastRunOf = (db: Database, conversation: string) =>
  db.run.findFirst({ where: { conversation }, orderBy: { turn: "desc" }, select: { id: true, status: true } });

/** A filter for runs. In the chat, principals of every role see only the runs that they started in the chat. */
export const ownChatRuns = ({ principal }: Caller, agentId: string) => ({
  agentId,
  startedBy: principal.id,
  via: "chat",
});

/** The runs of one of the principal's chat conversations, in order. Throws if there are none. */
export async function chatConversationRuns(caller: Caller, agentId: string, conversation: string) {
  const where = { ...ownChatRuns(caller, agentId), conversation };
  const runs = await caller.db.run.findMany({ where, select: { id: true }, orderBy: { turn: "asc" } });
  if (runs.length > 0) return runs;
  throw new ReinsError("not_found", "There is no such conversation.");
}

async function checkMcpConversation({ db, principal }: Caller, conversation: string): Promise<void> {
  const where = { ownerId: principal.id, OR: [{ id: conversation }, { name: conversation }] };
  const id = (await db.conversation.findFirst({ where }))?.id ?? "";
  const last = await lastRunOf(db, id);
  const starters = await db.run.groupBy({ by: ["startedBy"], where: { conversation: id } });
  if (!last || starters.some(({ startedBy }) => startedBy !== principal.id))
    throw new ReinsError("not_found", "You have no such conversation. Leave it out to begin a new one.");
  if (!isOver(last.status as Status)) throw new ConversationBusyError(last.id);
}

/**
 * Throws unless the principal may continue this conversation through this channel. The chat and MCP accept only the
 * principal's own. REST callers can read every run of the agent anyway, and may also name a new conversation.
 */
export async function checkConversation(caller: Caller, via: Via, agentId: string, conversation: string) {
  if (via === "chat") await chatConversationRuns(caller, agentId, conversation);
  else if (via === "mcp") await checkMcpConversation(caller, conversation);
}
