import { ReinsError } from "../core/errors";
import type { Principal, Rank, Role } from "../core/roles";
import type { Actor } from "../core/run/events";
import type { User } from "../generated/prisma/client";
import type { Queries } from "../store/database";
import { withLock } from "../store/locks";
import type { Stores } from "../store/stores";
import { keysMadeBy, revokeKeyStatements } from "./api-keys";
import { emailOf, verifiedEmailOf } from "./credentials";
import { groupsOf, type Person, personMember, projectRolesOf, roleIn, setMembership } from "./memberships";

export const actorOfUser = ({ id, name }: Pick<User, "id" | "name">): Actor => ({ id: `user:${id}`, name });

export async function principalOfPerson(db: Queries, person: Person, projectId: string): Promise<Principal> {
  const role = await roleIn(db, person, projectId);
  return {
    ...actorOfUser(person),
    projectId,
    role,
    userId: person.id,
    email: emailOf(person),
    verifiedEmail: verifiedEmailOf(person),
    groups: groupsOf(person),
  };
}

export async function getPerson(db: Queries, id: string): Promise<User> {
  const person = await db.user.findUnique({ where: { id } });
  if (!person) throw new ReinsError("not_found", "There is no such person.");
  return person;
}

/** The keys that would allow more than the person who made them, once they have `role` in this project. Without a role, all. */
export async function keysAbove(db: Queries, person: Person, projectId: string, role: Rank | undefined) {
  if (role === "admin") return [];
  const roles = role && new Map<string, Rank>(await projectRolesOf(db, person)).set(projectId, role);
  return keysMadeBy(db, actorOfUser(person), roles);
}

/**
 * Makes a person an admin, or gives them a role in this project. "member" takes that role away. With no role at all,
 * removes the person, their sessions and their password. Returns the names of the revoked keys.
 * A former admin's invitations and reset links are deleted, so they cannot be used to regain access.
 */
export function setRole(
  { db, catalog }: Stores,
  id: string,
  role: Role | "member" | undefined,
  revokeKeys: boolean,
): Promise<string[]> {
  // The lock keeps two admins from removing each other at the same time.
  return withLock(db, "people", async (transaction) => {
    const { user, invitation } = transaction;
    const person = await getPerson(transaction, id);
    if (role !== "admin" && person.role === "admin" && (await user.count({ where: { role: "admin" } })) === 1)
      throw new ReinsError("conflict", `${person.name} is the last admin. Make someone else an admin first.`);

    if (role) {
      await user.updateMany({ where: { id }, data: { role: role === "admin" ? role : "member" } });
      await transaction.ssoAccount.updateMany({ where: { userId: id }, data: { madeAdmin: false } });
      if (role !== "admin")
        await setMembership(transaction, catalog.projectId, personMember(id), role === "member" ? undefined : role);
    } else {
      await transaction.membership.deleteMany({ where: { member: personMember(id) } });
      await invitation.deleteMany({ where: { userId: id } });
      await user.deleteMany({ where: { id } });
    }
    if (role === "admin") return [];

    const actor = actorOfUser(person);
    await invitation.deleteMany({ where: { by: actor.id } });
    const keys = revokeKeys ? await keysAbove(transaction, person, catalog.projectId, role) : [];
    const keyIds = keys.map((key) => key.id);
    for (const statement of revokeKeyStatements(transaction, keyIds)) await statement;
    return keys.map((key) => key.name);
  });
}
