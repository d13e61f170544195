import { ReinsError } from "../../core/errors";
import { type JsonObject, parseJson, sameJson } from "../../core/json/json";
import type { Started } from "../../core/run/events";
import { isOver, type Status } from "../../core/run/run-state";
import { digestOf } from "../../store/idempotency";
import { type GlobalStores, inProject } from "../../store/stores";
import { agentOf } from "./new-log";

type Turn = Pick<Started, "snapshot" | "by" | "previous" | "context">;

type Place = Pick<Started, "conversation" | "conversationId" | "previous" | "turn" | "earlierContext">;

const conflict = (message: string) => new ReinsError("conflict", message);

/**
 * Finds the conversation that a caller names, and the new run's position in it. A name that a caller chose is private
 * to that caller. An id from Reins cannot be guessed, so it works for anyone who has it.
 */
export async function placeInConversation(stores: GlobalStores, name: string, turn: Turn): Promise<Place> {
  const snapshot = await stores.snapshots.load(turn.snapshot);
  const { db, catalog } = inProject(stores, snapshot.projectId);
  const { agentId } = agentOf(stores, snapshot);
  const ownerId = turn.by?.id ?? null;
  const named = await db.conversation.findMany({
    where: {
      OR: [
        { name, ownerId },
        { id: name, name: null },
      ],
    },
  });
  const found = named.find((each) => each.agentId === agentId);
  // A deleted agent's conversations keep their runs, but their names can be used again.
  if (!found && named.some((each) => catalog.withId("agent", each.agentId ?? undefined)))
    throw conflict("That conversation is with another agent.");

  // Requests that begin the same conversation at once get the same id, so that the database accepts only one first turn.
  const id = found?.id ?? digestOf([ownerId, agentId, name]);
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
