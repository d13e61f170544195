import type { Actor } from "../core/events";
import { parseJson } from "../core/json";
import type { Database } from "./database";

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

/** Returns a function that puts a name to the id of an actor, also of one that is gone. */
export async function actorNamer(db: Database): Promise<(id: string) => Actor> {
  const known = new Map((await knownActors(db)).map((actor) => [actor.id, actor]));
  return (id) => known.get(id) ?? { id, name: UNNAMED[id.split(":")[0] ?? ""] ?? id };
}

/** The email address of each person by their actor's id. One who was removed keeps the address that they had then. */
export async function actorEmails(db: Database): Promise<Map<string, string>> {
  type Person = { id: string; email: string };
  const removals = await db.auditEntry.findMany({ where: { action: "people.remove" }, orderBy: { id: "asc" } });
  const present = await db.user.findMany({ select: { id: true, email: true } });
  const people = [...removals.map(({ details }) => parseJson<Person>(details)), ...present];
  return new Map(people.map(({ id, email }) => [`user:${id}`, email]));
}
