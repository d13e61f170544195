import type { Actor } from "../core/events";
import { Refusal } from "../core/refusal";
import type { Role } from "../core/roles";
import type { Prisma, User } from "../generated/prisma/client";
import type { Stores } from "../runner/live-run";
import type { Database } from "../store/database";

export const actorOfUser = ({ id, name }: Pick<User, "id" | "name">): Actor => ({ id: `user:${id}`, name });

export async function getPerson(db: Database, id: string): Promise<User> {
  const person = await db.user.findUnique({ where: { id } });
  if (!person) throw new Refusal("not_found", "There is no such person.");
  return person;
}

/** An admin who stops being one also loses the links that they made, by which they could otherwise come back. */
async function stepDown({ db, catalog }: Stores, id: string, write: () => Prisma.PrismaPromise<unknown>[]) {
  // As an edit, so that two admins cannot each remove the other.
  await catalog.edit(async () => {
    const person = await getPerson(db, id);
    if (person.role === "admin" && (await db.user.count({ where: { role: "admin" } })) === 1)
      throw new Refusal("conflict", `${person.name} is the last admin. Make someone else an admin first.`);
    return { along: [db.invitation.deleteMany({ where: { by: actorOfUser(person).id } }), ...write()] };
  });
}

export async function changeRole(stores: Stores, id: string, role: Role): Promise<void> {
  const update = () => stores.db.user.updateMany({ where: { id }, data: { role } });
  await (role === "admin" ? update() : stepDown(stores, id, () => [update()]));
}

/** Their sessions and password go with them. */
export const removePerson = (stores: Stores, id: string): Promise<void> =>
  stepDown(stores, id, () => [
    stores.db.invitation.deleteMany({ where: { userId: id } }),
    stores.db.user.deleteMany({ where: { id } }),
  ]);
