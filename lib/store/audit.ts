import { isObject, type Json, parseJson, stringifyJson } from "../core/json/json";
import { ROLES } from "../core/roles";
import type { Actor } from "../core/run/events";
import type { Queries } from "./database";
import { type Database, newId } from "./database";

const TEXT_LENGTH = 200;
const LIST_LENGTH = 20;

const TARGETS = ["agent", "name", "connection", "id"];

/** Only these fields are kept, since the rest of a request may hold a secret or a customer's data. */
const DETAILS = [
  ...TARGETS,
  ...["to", "revision", "version", "note", "kind", "tools", "add", "remove"],
  ...["role", "email", "days", "deleted", "decision", "tool", "edited", "file", "paused", "revoked"],
  ...["project", "projects", "groups", "audience"],
  ...["created", "updated", "removed", "effect", "unsaved", "request", "origin", "status", "isError"],
];

/** Deleted things cannot be looked up anywhere else, so these lists are not shortened. */
const WHOLE_LISTS = ["removed", "revoked"];

/** The actor for commands that are run on the server itself. */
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

/** Writes an entry in the audit log. `sources` are the request and the response. A field is taken from the last that has it. The entry belongs to the project of `by`, or without one, to the installation. */
export async function recordAction(
  db: Queries,
  by: Actor & { projectId?: string },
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
      projectId: by.projectId,
      action,
      target: TARGETS.map(kept).find((value) => typeof value === "string"),
      details: stringifyJson(Object.fromEntries(DETAILS.map((field) => [field, kept(field)]))),
    },
  });
}

const UNNAMED: Record<string, string> = {
  user: "Removed person",
  key: "API key",
  visitor: "Visitor",
  trigger: "Deleted trigger",
};

/** The people, keys and triggers that there are now. */
export async function knownActors(db: Database): Promise<Actor[]> {
  const query = { select: { id: true, name: true }, orderBy: { name: "asc" } } as const;
  const kinds = {
    user: await db.user.findMany(query),
    key: await db.apiKey.findMany(query),
    trigger: await db.trigger.findMany(query),
  };
  return Object.entries(kinds).flatMap(([kind, rows]) => rows.map(({ id, name }) => ({ id: `${kind}:${id}`, name })));
}

/** Returns a function that finds the name for an actor's id, even if the actor has been deleted. */
export async function actorNamer(db: Database): Promise<(id: string) => Actor> {
  const known = new Map((await knownActors(db)).map((actor) => [actor.id, actor]));
  return (id) => known.get(id) ?? { id, name: UNNAMED[id.split(":")[0] ?? ""] ?? id };
}

/** The email address of each person by actor id. A removed person keeps their last address. */
export async function actorEmails(db: Database): Promise<Map<string, string>> {
  type Person = { id: string; email: string };
  const removals = await db.auditEntry.findMany({ where: { action: "people.remove" }, orderBy: { id: "asc" } });
  const present = await db.user.findMany({ select: { id: true, email: true } });
  const people = [...removals.map(({ details }) => parseJson<Person>(details)), ...present];
  return new Map(people.map(({ id, email }) => [`user:${id}`, email]));
}
