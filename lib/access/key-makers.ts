import { parseJson } from "../core/json/json";
import { allows, type Role } from "../core/roles";
import type { Actor } from "../core/run/events";
import type { Database } from "../store/database";

/**
 * Who was shown each key's present secret, by the key's id. The audit log knows. A key that was made with another key
 * counts as made by that one's maker.
 */
export async function keyMakers(db: Database): Promise<Map<string, Actor>> {
  const entries = await db.auditEntry.findMany({
    where: { action: { in: ["keys.create", "keys.replace"] } },
    orderBy: { id: "asc" },
  });
  const makers = new Map<string, Actor>();
  for (const { actorId, actor, details } of entries) {
    const maker = makers.get(actorId.replace(/^key:/, "")) ?? { id: actorId, name: actor };
    makers.set(parseJson<{ id: string }>(details).id, maker);
  }
  return makers;
}

/** The keys that someone made. With the `role` that they are to keep, only those that allow more than it. */
export async function keysMadeBy(db: Database, { id }: Actor, role?: Role) {
  const makers = await keyMakers(db);
  const keys = await db.apiKey.findMany({ select: { id: true, name: true, role: true }, orderBy: { name: "asc" } });
  return keys.filter((key) => makers.get(key.id)?.id === id && !(role && allows(role, key.role as Role)));
}
