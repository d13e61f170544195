import { newToken } from "../../access/chat-links";
import { type ChatLink, chatLinkSchema } from "../../core/definitions/chat-link";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { ChatLink as Row } from "../../generated/prisma/client";
import type { Database, Statement } from "../../store/database";

// Only what `chatLinkSchema` describes travels. Anything else in a link's row may be secret, and stays where it is.

const isSetting = ([field]: [string, unknown]) => Object.hasOwn(chatLinkSchema.shape, field);

const fieldsIn = ({ spec }: Row) => Object.entries(parseJson<object>(spec));

export const settingsOf = (row: Row) => Object.fromEntries(fieldsIn(row).filter(isSetting)) as ChatLink;

/** The statement fails if `row`, which is the stored link, has changed since it was read. */
export function savingChatLink(db: Database, agentId: string, settings: ChatLink, row: Row | null): Statement {
  if (!row) return db.chatLink.createMany({ data: { agentId, token: newToken(), spec: stringifyJson(settings) } });
  const kept = Object.fromEntries(fieldsIn(row).filter((field) => !isSetting(field)));
  return db.chatLink.update({
    where: { agentId, spec: row.spec },
    data: { spec: stringifyJson({ ...kept, ...settings }) },
  });
}
