import { z } from "zod";
import { createInvitation, INVITATION_HOURS, RESET_HOURS } from "../../auth/invitations";
import { changeRole, getPerson, removePerson } from "../../auth/people";
import { Refusal } from "../../core/refusal";
import { ROLES, type Role } from "../../core/roles";
import type { Invitation, User } from "../../generated/prisma/client";
import { actorNamer } from "../../store/actors";
import { operation } from "../operation";
import { pageOf, pageSchema, paging } from "../paging";
import { note } from "./definitions";

const MAX_INVITATION_HOURS = 30 * 24;

const role = z.enum(ROLES);

const byId = z.strictObject({ id: z.string().regex(/^[\w-]{1,64}$/, "Not an id") });

const person = z.object({ id: z.string(), name: z.string(), email: z.string(), role, createdAt: z.string() });

const invitation = z.object({ id: z.string(), role, note: z.string().nullable(), expiresAt: z.string() });

const link = z.string().describe("Shown only this once, and good for one use.");

const showPerson = (row: User) => ({ ...row, role: row.role as Role, createdAt: row.createdAt.toISOString() });

const showInvitation = <Row extends Invitation>(row: Row) => ({
  ...row,
  role: row.role as Role,
  expiresAt: row.expiresAt.toISOString(),
});

export const people = {
  list: operation("admin", "GET /people", "List the people who can sign in")
    .input(z.object(paging))
    .output(pageSchema(person))
    .handler(async ({ input, context: { db } }) =>
      pageOf(await db.user.findMany({ orderBy: [{ createdAt: "asc" }, { id: "asc" }] }), input, showPerson),
    ),

  setRole: operation("admin", "PUT /people/{id}/role", "Change someone's role, from their next request on")
    .input(byId.extend({ role }))
    .output(person)
    .handler(async ({ input: { id, role }, context }) => {
      await changeRole(context, id, role);
      return showPerson(await getPerson(context.db, id));
    }),

  remove: operation("admin", "DELETE /people/{id}", "Remove someone, and end their sessions")
    .input(byId)
    .output(person)
    .handler(async ({ input: { id }, context }) => {
      const removed = await getPerson(context.db, id);
      await removePerson(context, id);
      return showPerson(removed);
    }),

  resetLink: operation("admin", "POST /people/{id}/reset-links", "Make a link by which someone sets a new password")
    .input(byId)
    .output(person.pick({ name: true, email: true }).extend({ link, expiresAt: z.string() }))
    .handler(async ({ input: { id }, context: { db, access, principal } }) => {
      const { name, email, role } = await getPerson(db, id);
      const terms = { role, userId: id, hours: RESET_HOURS };
      return { name, email, ...showInvitation(await createInvitation(db, access.publicUrl, principal, terms)) };
    }),

  invitations: operation("admin", "GET /invitations", "List the invitations and reset links that can still be used")
    .input(z.object(paging))
    .output(
      pageSchema(
        invitation.extend({ by: z.string(), userId: z.string().nullable().describe("Whose reset link it is.") }),
      ),
    )
    .handler(async ({ input, context: { db } }) => {
      const rows = await db.invitation.findMany({ where: { expiresAt: { gt: new Date() } }, orderBy: { id: "desc" } });
      const named = await actorNamer(db);
      return pageOf(rows, input, (row) => showInvitation({ ...row, by: named(row.by).name }));
    }),

  invite: operation("admin", "POST /invitations", "Make a link by which one person can join")
    .input(
      z.strictObject({
        role,
        note: note.optional().describe("Such as whom it is for."),
        hours: z.number().positive().max(MAX_INVITATION_HOURS).default(INVITATION_HOURS).describe("Until it expires."),
      }),
    )
    .output(invitation.extend({ link }))
    .handler(async ({ input, context: { db, access, principal } }) =>
      showInvitation(await createInvitation(db, access.publicUrl, principal, input)),
    ),

  revoke: operation("admin", "DELETE /invitations/{id}", "Revoke an invitation or a reset link")
    .input(byId)
    .output(invitation.extend({ name: z.string().optional().describe("Whose reset link it was.") }))
    .handler(async ({ input: where, context: { db } }) => {
      const row = await db.invitation.findUnique({ where });
      if (!row || (await db.invitation.deleteMany({ where })).count === 0)
        throw new Refusal("not_found", "There is no such invitation. It may have been used.");
      return { ...showInvitation(row), name: row.userId ? (await getPerson(db, row.userId)).name : undefined };
    }),
};
