import type { Actor } from "../core/events";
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
