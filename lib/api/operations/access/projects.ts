import { z } from "zod";
import { groupMember, groupsOf, projectsOf, setMembership } from "../../../access/memberships";
import {
  checkProjectDeletion,
  createProject,
  deleteProject,
  getProject,
  renameProject,
} from "../../../building/projects/projects";
import { groupName, name } from "../../../core/definitions/fields";
import { ReinsError } from "../../../core/errors";
import { FIRST_PROJECT, groupKey } from "../../../core/projects";
import { PROJECT_ROLES, ROLES, type Role } from "../../../core/roles";
import { deleteRuns } from "../../../quality/history/deletion";
import { ENDS_ACCESS, OF_NO_AGENT, OF_THE_INSTALLATION, operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { byName } from "../building/definitions";

const project = z.object({
  name,
  first: z.boolean().describe("Requests that name no project use this one."),
  role: z.enum(ROLES).describe("The caller's role there."),
});

const ofTheInstallation = (route: Parameters<typeof operation>[1], summary: string) =>
  operation("admin", route, summary).meta(OF_THE_INSTALLATION);

export const projects = {
  list: operation("member", "GET /projects", "List the projects in which the caller has a role")
    .meta(OF_NO_AGENT)
    .input(z.object(paging))
    .output(pageSchema(project))
    .handler(async ({ input, context }) =>
      pageOf(await projectsOf(context), input, ({ id, name, role }) => ({ name, role, first: id === FIRST_PROJECT })),
    ),

  get: operation("member", "GET /projects/{name}", "Read a project in which the caller has a role")
    .meta(OF_NO_AGENT)
    .input(byName)
    .output(project)
    .handler(async ({ input, context }) => {
      const found = (await projectsOf(context)).find(({ name }) => name === input.name);
      if (!found) throw new ReinsError("not_found", `There is no project named "${input.name}".`);
      return { ...found, first: found.id === FIRST_PROJECT };
    }),

  save: ofTheInstallation("PUT /projects/{name}", "Create a project, unless it exists")
    .input(project.partial().required({ name: true }).strict())
    .output(project)
    .handler(async ({ input: { name }, context: { definitions } }) => {
      await createProject(definitions, name);
      return { name, first: getProject(definitions, name).id === FIRST_PROJECT, role: "admin" };
    }),

  rename: ofTheInstallation("POST /projects/{name}/rename", "Rename a project")
    .input(z.strictObject({ name, to: name }))
    .handler(({ input, context }) => renameProject(context.definitions, input.name, input.to)),

  deletion: ofTheInstallation(
    "GET /projects/{name}/deletion",
    "Say what deleting the project would do. Fails if the deletion would fail",
  )
    .input(byName)
    .output(z.object({ consequences: z.array(z.string()) }))
    .handler(async ({ input, context }) => ({
      consequences: await checkProjectDeletion(context, getProject(context.definitions, input.name)),
    })),

  remove: ofTheInstallation("DELETE /projects/{name}", "Delete an empty project, with its runs and keys")
    .input(byName.strict())
    .handler(async ({ input, context }) => {
      const found = getProject(context.definitions, input.name);
      await checkProjectDeletion(context, found);
      await deleteRuns(context.db, { projectId: found.id });
      await deleteProject(context, found);
    }),
};

const groupRole = z.enum(PROJECT_ROLES).optional().describe("The role of the group's people in this project.");

/** A group is only a name. People are in it because an admin or single sign-on says so. */
export const groups = {
  list: operation("builder", "GET /groups", "List the groups that have people or a role in this project")
    .input(z.object(paging))
    .output(pageSchema(z.object({ name: z.string(), people: z.int(), role: groupRole })))
    .handler(async ({ input, context: { db, catalog } }) => {
      const byKey = new Map<string, { name: string; people: number; role?: Exclude<Role, "admin"> }>();
      function group(name: string) {
        const found = byKey.get(groupKey(name)) ?? { name, people: 0 };
        byKey.set(groupKey(name), found);
        return found;
      }
      for (const person of await db.user.findMany({ select: { groups: true, ssoGroups: true } }))
        for (const each of new Set(groupsOf(person).map(group))) each.people++;
      const where = { projectId: catalog.projectId, member: { startsWith: groupMember("") } };
      for (const { member, role } of await db.membership.findMany({ where }))
        group(member.slice(groupMember("").length)).role = groupRole.parse(role);
      const sorted = [...byKey.values()].sort((a, b) => a.name.localeCompare(b.name));
      return pageOf(sorted, input, (each) => each);
    }),

  setRole: operation("admin", "PUT /group-roles", "Give a group a role in this project, or take it away")
    .meta(ENDS_ACCESS)
    .input(z.strictObject({ name: groupName, role: groupRole }))
    .handler(async ({ input: { name, role }, context: { db, catalog } }) => {
      await setMembership(db, catalog.projectId, groupMember(name), role);
    }),
};
