import { ReinsError } from "../core/errors";
import type { Role } from "../core/roles";
import type { Actor } from "../core/run/events";
import type { Prisma, User } from "../generated/prisma/client";
import type { Database } from "../store/database";
import type { Stores } from "../store/stores";
import { keysMadeBy, revokeKeyStatements } from "./api-keys";

export const actorOfUser = ({ id, name }: Pick<User, "id" | "name">): Actor => ({ id: `user:${id}`, name });

export async function getPerson(db: Database, id: string): Promise<User> {
  const person = await db.user.findUnique({ where: { id } });
  if (!person) throw new ReinsError("not_found", "There is no such person.");
  return person;
}

/**
 * Changes a person's role. With no role, removes the person, their sessions and their password. Returns the names of
 * the revoked keys. A former admin's invitations and reset links are deleted, so they cannot be used to regain access.
 */
export async function setRole({ db, catalog }: Stores, id: string, role: Role | undefined, revokeKeys: boolean) {
  let revoked: string[] = [];
  // The lock keeps two admins from removing each other at the same time.
  await catalog.edit(async () => {
    const person = await getPerson(db, id);
    const writes: Prisma.PrismaPromise<unknown>[] = role
      ? [db.user.updateMany({ where: { id }, data: { role } })]
      : [db.invitation.deleteMany({ where: { userId: id } }), db.user.deleteMany({ where: { id } })];
    if (role === "admin") return { along: writes };
    if (person.role === "admin" && (await db.user.count({ where: { role: "admin" } })) === 1)
      throw new ReinsError("conflict", `${person.name} is the last admin. Make someone else an admin first.`);
    const actor = actorOfUser(person);
    const keys = revokeKeys ? await keysMadeBy(db, actor, role) : [];
    const keyIds = keys.map((key) => key.id);
    revoked = keys.map((key) => key.name);
    return {
      along: [db.invitation.deleteMany({ where: { by: actor.id } }), ...revokeKeyStatements(db, keyIds), ...writes],
    };
  });
  return revoked;
}
