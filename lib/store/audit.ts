import type { Actor } from "../core/events";
import { isObject, type Json, stringifyJson } from "../core/json";
import { ROLES } from "../core/roles";
import type { Prisma } from "../generated/prisma/client";
import { newId } from "./ids";

const TEXT_LENGTH = 200;
const LIST_LENGTH = 20;

const TARGETS = ["agent", "name", "connection", "id"];

/** Only these fields are kept, since the rest of a request may hold a secret or a customer's data. */
const DETAILS = [
  ...TARGETS,
  ...["to", "revision", "version", "note", "kind", "tools", "add", "remove"],
  ...["role", "email", "days", "deleted", "decision", "tool", "edited", "file", "paused", "revoked"],
  ...["created", "updated", "removed", "effect", "unsaved", "request", "origin", "status", "isError"],
];

/** What is gone can be looked up nowhere else, so these lists are kept whole. */
const WHOLE_LISTS = ["removed", "revoked"];

/** Whoever has the server's settings. */
export const COMMAND_LINE: Actor = { id: "key:local", name: "The command line" };

function brief(field: string, value: Json | undefined): Json | undefined {
  // An agent has a `role` too, which is its prompt.
  if (field === "role") return ROLES.find((role) => role === value);
  if (typeof value === "string") return value.slice(0, TEXT_LENGTH).replaceAll("\0", " ").toWellFormed();
  if (!Array.isArray(value)) return isObject(value) ? undefined : (value ?? undefined);
  const most = WHOLE_LISTS.includes(field) ? value.length : LIST_LENGTH;
  const names = value.slice(0, most).flatMap((item) => brief(field, item) ?? []);
  return value.length > most ? [...names, `${value.length - most} more`] : names;
}

/** Notes who did what. `sources` are the request and its answer, of which the last to have a field supplies it. */
export async function recordAction(
  db: Prisma.TransactionClient,
  by: Actor,
  action: string,
  ...sources: unknown[]
): Promise<void> {
  const latestFirst = sources.filter(isObject).reverse();
  const kept = (field: string) =>
    latestFirst.map((source) => brief(field, source[field])).find((value) => value !== undefined);
  await db.auditEntry.createMany({
    data: {
      id: newId(),
      at: new Date(),
      actor: by.name,
      actorId: by.id,
      action,
      target: TARGETS.map(kept).find((value) => typeof value === "string"),
      details: stringifyJson(Object.fromEntries(DETAILS.map((field) => [field, kept(field)]))),
    },
  });
}
