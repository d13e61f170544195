import { ReinsError } from "../../core/errors";
import { type JsonObject, parseJson, sameJson } from "../../core/json/json";
import type { Started } from "../../core/run/events";
import { isOver, type Status } from "../../core/run/run-state";
import { isSameUser, PEOPLE, type UserKey } from "../../core/users";
import type { Conversation } from "../../generated/prisma/client";
import { digestOf } from "../../store/idempotency";
import { type GlobalStores, inProject } from "../../store/stores";
import { agentOf } from "./new-log";

type Turn = Pick<Started, "snapshot" | "by" | "user" | "previous" | "context">;

type Place = Pick<Started, "conversation" | "conversationId" | "previous" | "turn" | "earlierContext">;

const conflict = (message: string) => new ReinsError("conflict", message);

/** A person's conversations from before runs had users are that person's too. */
function userOf({ userIssuer, userId, ownerId }: Conversation): UserKey | undefined {
  if (userIssuer && userId) return { issuer: userIssuer, id: userId };
  return ownerId?.startsWith("user:") ? { issuer: PEOPLE, id: ownerId.slice("user:".length) } : undefined;
}

/**
 * Finds the conversation that a caller names, and the new run's position in it. A name that a caller chose is private
 * to that caller and user. An id from Reins cannot be guessed, so it works for any caller who acts for the same user.
 */
export async function placeInConversation(stores: GlobalStores, name: string, turn: Turn): Promise<Place> {
  const snapshot = await stores.snapshots.load(turn.snapshot);
  const { db, catalog } = inProject(stores, snapshot.projectId);
  const { agentId } = agentOf(stores, snapshot);
  const ownerId = turn.by?.id ?? null;
  const { user } = turn;
  const candidates = await db.conversation.findMany({
    where: {
      OR: [
        { name, ownerId, OR: [{ userId: null }, { userId: user?.id ?? null }] },
        { id: name, name: null },
      ],
    },
  });
  const named = candidates.filter((each) => isSameUser(userOf(each), user));
  if (named.length === 0 && candidates.some((each) => each.name === null))
    throw new ReinsError("forbidden", "That conversation belongs to another user. Begin a new one.");
  const found = named.find((each) => each.agentId === agentId);
  // A deleted agent's conversations keep their runs, but their names can be used again.
  if (!found && named.some((each) => catalog.withId("agent", each.agentId ?? undefined)))
    throw conflict("That conversation is with another agent.");

  // Requests that begin the same conversation at once get the same id, so that the database accepts only one first turn.
  const id = found?.id ?? digestOf([ownerId, agentId, name, ...(user ? [user.issuer, user.id] : [])]);
  const place = { conversation: name, conversationId: id === name ? undefined : id };
  const last = found && (await db.run.findFirst({ where: { conversation: id }, orderBy: { turn: "desc" } }));
  if (!last) return place;

  if (turn.previous && turn.previous !== last.id) throw conflict("The conversation has moved on.");
  if (!isOver(last.status as Status))
    throw conflict("The conversation's last run has not ended. Wait for it, answer its question, or stop it.");
  const earlierContext = found.context ? parseJson<JsonObject>(found.context) : undefined;
  checkSameContext(earlierContext, turn.context);
  return { ...place, previous: last.id, turn: last.turn + 1, earlierContext };
}

/** The model sees the earlier turns. With another customer id in the context, it would see the first customer's data. */
function checkSameContext(earlier: JsonObject = {}, given: JsonObject = {}): void {
  const changed = Object.keys(given).find((key) => Object.hasOwn(earlier, key) && !sameJson(earlier[key], given[key]));
  if (changed !== undefined)
    throw conflict(`This conversation has another "${changed}" in its context. Begin a new conversation to change it.`);
}
