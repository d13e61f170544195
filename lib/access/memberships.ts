import { parseJson } from "../core/json/json";
import { FIRST_PROJECT, groupKey } from "../core/projects";
import { allows, type Principal, type Rank, type Role } from "../core/roles";
import type { User } from "../generated/prisma/client";
import type { Queries } from "../store/database";
import type { GlobalStores } from "../store/stores";

export type Person = Pick<User, "id" | "name" | "email" | "emailVerified" | "role" | "groups" | "ssoGroups">;

/** The values of `Membership.member`. */
export const personMember = (id: string): string => `user:${id}`;
export const groupMember = (name: string): string => `group:${groupKey(name)}`;

/** The groups that an admin gave the person, and those from single sign-on. */
export const groupsOf = ({ groups, ssoGroups }: Pick<User, "groups" | "ssoGroups">): string[] => [
  ...new Set([...parseJson<string[]>(groups), ...parseJson<string[]>(ssoGroups)]),
];

/** A person's role by project id: the highest of their own and their groups'. It does not cover being an admin. */
export async function projectRolesOf(db: Queries, person: Person): Promise<Map<string, Role>> {
  // Filtering here keeps the query small for someone in thousands of groups.
  const members = new Set([personMember(person.id), ...groupsOf(person).map(groupMember)]);
  const where = { OR: [{ member: personMember(person.id) }, { member: { startsWith: "group:" } }] };
  const roles = new Map<string, Role>();
  for (const { projectId, member, role } of await db.membership.findMany({ where }))
    if (members.has(member) && allows(role as Role, roles.get(projectId) ?? "member"))
      roles.set(projectId, role as Role);
  return roles;
}

export async function roleIn(db: Queries, person: Person, projectId: string): Promise<Rank> {
  return person.role === "admin" ? "admin" : ((await projectRolesOf(db, person)).get(projectId) ?? "member");
}

/** Gives a person or a group a role in a project, or without a role, takes it away. */
export const setMembership = (db: Queries, projectId: string, member: string, role?: Role) =>
  role
    ? db.membership.upsert({
        where: { projectId_member: { projectId, member } },
        create: { projectId, member, role },
        update: { role },
      })
    : db.membership.deleteMany({ where: { projectId, member } });

/** The projects in which the principal has a role, with the first project first. */
export async function projectsOf({ db, definitions, principal }: GlobalStores & { principal: Principal }) {
  const { limitedToProject, projectId, role, userId } = principal;
  const person = userId && role !== "admin" && (await db.user.findUnique({ where: { id: userId } }));
  const roles = person ? await projectRolesOf(db, person) : undefined;
  return definitions
    .projects()
    .filter(({ id }) => (roles ? roles.has(id) : limitedToProject ? id === projectId : role === "admin"))
    .map((project) => ({ ...project, role: roles?.get(project.id) ?? (role as Role) }))
    .sort((a, b) => Number(b.id === FIRST_PROJECT) - Number(a.id === FIRST_PROJECT) || a.name.localeCompare(b.name));
}
