import { z } from "zod";
import { email, emailOf, verifiedEmailOf } from "../../../access/credentials";
import { createInvitation, INVITATION_HOURS, RESET_HOURS } from "../../../access/invitations";
import { roleIn } from "../../../access/memberships";
import { getPerson, keysAbove, setRole } from "../../../access/people";
import { checkPasswordsAreOn } from "../../../access/sso/passwords";
import { groupName } from "../../../core/definitions/fields";
import { ReinsError } from "../../../core/errors";
import { parseJson, stringifyJson } from "../../../core/json/json";
import { ROLES, type Role } from "../../../core/roles";
import type { Invitation, User } from "../../../generated/prisma/client";
import { actorNamer } from "../../../store/audit";
import type { Stores } from "../../../store/stores";
import { ENDS_ACCESS, OF_THE_INSTALLATION, operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { note } from "../building/definitions";

const MAX_INVITATION_HOURS = 30 * 24;

const role = z.enum(ROLES);

const byId = z.strictObject({ id: z.string().regex(/^[\w-]{1,64}$/, "Not an id") });

const roleOrNone = z
  .enum(["member", ...ROLES])
  .describe('In this project. An admin is one in every project, and a "member" has no role here.');
const person = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  emailVerified: z.boolean().describe("Whether tools and approval rules get the address as `user.email`."),
  role: roleOrNone,
  ownRole: roleOrNone.describe("The role without those of their groups."),
  groups: z.array(z.string()).describe("The groups that an admin put them in."),
  ssoGroups: z.array(z.string()).describe("The groups that single sign-on reported at their last sign-in."),
  createdAt: z.string(),
});

const changedPerson = person.extend({
  revoked: z.array(z.string()).describe("The names of the keys that were revoked."),
});

const revokeKeys = z
  .union([z.boolean(), z.stringbool()], "Expected true or false")
  .default(false)
  .describe("Also revoke the keys that GET /people/{id}/keys lists.");

const invitation = z.object({ id: z.string(), role: roleOrNone, note: z.string().nullable(), expiresAt: z.string() });

const link = z.string().describe("Shown only this once, and good for one use.");

const showPerson = async ({ db, catalog: { projectId } }: Stores, row: User) => ({
  ...row,
  email: emailOf(row) ?? "",
  emailVerified: verifiedEmailOf(row) !== undefined,
  role: roleOrNone.parse(await roleIn(db, row, projectId)),
  ownRole: roleOrNone.parse(await roleIn(db, { ...row, groups: "[]", ssoGroups: "[]" }, projectId)),
  groups: parseJson<string[]>(row.groups),
  ssoGroups: parseJson<string[]>(row.ssoGroups),
  createdAt: row.createdAt.toISOString(),
});

const showInvitation = <Row extends Invitation>(row: Row) => ({
  ...row,
  role: row.role as Role,
  expiresAt: row.expiresAt.toISOString(),
});

export const people = {
  list: operation("admin", "GET /people", "List the people who can sign in")
    .meta(OF_THE_INSTALLATION)
    .input(z.object(paging))
    .output(pageSchema(person))
    .handler(async ({ input, context }) => {
      const everyone = await context.db.user.findMany({ orderBy: [{ createdAt: "asc" }, { id: "asc" }] });
      const page = pageOf(everyone, input, (row) => showPerson(context, row));
      return { ...page, items: await Promise.all(page.items) };
    }),

  keys: operation("admin", "GET /people/{id}/keys", "List the API keys that someone made or last replaced")
    .meta(OF_THE_INSTALLATION)
    .input(
      byId.extend({ above: roleOrNone.optional().describe("List only the keys that have a higher role than this.") }),
    )
    .output(z.object({ items: z.array(z.object({ id: z.string(), name: z.string(), role: z.string() })) }))
    .handler(async ({ input: { id, above }, context: { db, catalog } }) => ({
      items: await keysAbove(db, await getPerson(db, id), catalog.projectId, above),
    })),

  setRole: operation("admin", "PUT /people/{id}/role", "Change someone's role in this project, or make them an admin")
    .meta(OF_THE_INSTALLATION)
    .meta(ENDS_ACCESS)
    .input(byId.extend({ role: roleOrNone, revokeKeys }))
    .output(changedPerson)
    .handler(async ({ input: { id, role, revokeKeys }, context }) => {
      const revoked = await setRole(context, id, role, revokeKeys);
      return { ...(await showPerson(context, await getPerson(context.db, id))), revoked };
    }),

  setGroups: operation("admin", "PUT /people/{id}/groups", "Choose someone's groups, besides those from single sign-on")
    .meta(OF_THE_INSTALLATION)
    .meta(ENDS_ACCESS)
    .input(byId.extend({ groups: z.array(groupName).max(200) }))
    .output(person)
    .handler(async ({ input: { id, groups }, context }) => {
      await context.db.user.updateMany({ where: { id }, data: { groups: stringifyJson([...new Set(groups)]) } });
      return showPerson(context, await getPerson(context.db, id));
    }),

  verifyEmail: operation("admin", "PUT /people/{id}/verified-email", "Confirm that someone's address is their own")
    .meta(OF_THE_INSTALLATION)
    .input(byId.extend({ email: email.describe("The address that you checked.") }))
    .output(person)
    .handler(async ({ input: { id, email }, context }) => {
      await context.db.user.updateMany({ where: { id, email }, data: { emailVerified: true } });
      const now = await getPerson(context.db, id);
      if (now.email !== email)
        throw new ReinsError("conflict", `${now.name}'s address is not ${email}. Check it again.`);
      return showPerson(context, now);
    }),

  remove: operation("admin", "DELETE /people/{id}", "Remove someone, and end their sessions")
    .meta(OF_THE_INSTALLATION)
    .input(byId.extend({ revokeKeys }))
    .output(changedPerson)
    .handler(async ({ input: { id, revokeKeys }, context }) => {
      const removed = await showPerson(context, await getPerson(context.db, id));
      return { ...removed, revoked: await setRole(context, id, undefined, revokeKeys) };
    }),

  resetLink: operation("admin", "POST /people/{id}/reset-links", "Make a link by which someone sets a new password")
    .meta(OF_THE_INSTALLATION)
    .input(byId)
    .output(person.pick({ name: true, email: true }).extend({ link, expiresAt: z.string() }))
    .handler(async ({ input: { id }, context: { db, vault, access, principal } }) => {
      await checkPasswordsAreOn({ db, vault }, id);
      const { name, email, role } = await getPerson(db, id);
      const options = { role, userId: id, hours: RESET_HOURS };
      return { name, email, ...showInvitation(await createInvitation(db, access.publicUrl, principal, options)) };
    }),

  invitations: operation("admin", "GET /invitations", "List the invitations and reset links that can still be used")
    .meta(OF_THE_INSTALLATION)
    .input(z.object(paging))
    .output(
      pageSchema(
        invitation.extend({
          by: z.string(),
          userId: z.string().nullable().describe("For a reset link, the id of its person."),
        }),
      ),
    )
    .handler(async ({ input, context: { db, catalog } }) => {
      const forThisProject = [{ projectId: catalog.projectId }, { role: "admin" }, { userId: { not: null } }];
      const rows = await db.invitation.findMany({
        where: { expiresAt: { gt: new Date() }, OR: forThisProject },
        orderBy: { id: "desc" },
      });
      const named = await actorNamer(db);
      return pageOf(rows, input, (row) => showInvitation({ ...row, by: named(row.by).name }));
    }),

  invite: operation("admin", "POST /invitations", "Make a link by which one person can join")
    .meta(OF_THE_INSTALLATION)
    .input(
      z.strictObject({
        role,
        note: note.optional().describe("For example, whom the invitation is for."),
        hours: z
          .number()
          .positive()
          .max(MAX_INVITATION_HOURS)
          .default(INVITATION_HOURS)
          .describe("Hours until the link expires."),
      }),
    )
    .output(invitation.extend({ link }))
    .handler(async ({ input, context: { db, vault, access, principal } }) => {
      await checkPasswordsAreOn({ db, vault });
      return showInvitation(
        await createInvitation(db, access.publicUrl, principal, { ...input, projectId: principal.projectId }),
      );
    }),

  revoke: operation("admin", "DELETE /invitations/{id}", "Revoke an invitation or a reset link")
    .meta(OF_THE_INSTALLATION)
    .input(byId)
    .output(invitation.extend({ name: z.string().optional().describe("For a reset link, the name of its person.") }))
    .handler(async ({ input: where, context: { db } }) => {
      const row = await db.invitation.findUnique({ where });
      if (!row || (await db.invitation.deleteMany({ where })).count === 0)
        throw new ReinsError("not_found", "There is no such invitation. It may have been used.");
      return { ...showInvitation(row), name: row.userId ? (await getPerson(db, row.userId)).name : undefined };
    }),
};
