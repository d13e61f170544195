import { randomBytes, randomUUID } from "node:crypto";
import { invalid, ReinsError } from "../core/errors";
import type { Rank, Role } from "../core/roles";
import type { Actor } from "../core/run/events";
import type { Invitation, User } from "../generated/prisma/client";
import { recordAction } from "../store/audit";
import type { Database, Statement } from "../store/database";
import { newId } from "../store/database";
import { hashOf } from "./api-keys";
import { checkEmailIsFree, setPasswordStatements } from "./credentials";
import { personMember, roleIn, setMembership } from "./memberships";
import { actorOfUser, getPerson } from "./people";

export const INVITATION_HOURS = 7 * 24;
export const RESET_HOURS = 24;

type InvitationOptions = { role: string; projectId?: string; hours: number; note?: string; userId?: string };

/** With a `userId`, the invitation is that person's reset link, and replaces their earlier reset link. */
export async function createInvitation(
  db: Database,
  publicUrl: string,
  by: Actor,
  { hours, ...options }: InvitationOptions,
) {
  const token = randomBytes(24).toString("base64url");
  const expiresAt = new Date(Date.now() + hours * 3_600_000);
  const obsolete = [{ expiresAt: { lt: new Date() } }, ...(options.userId ? [{ userId: options.userId }] : [])];
  const [, row] = await db.$transaction([
    db.invitation.deleteMany({ where: { OR: obsolete } }),
    db.invitation.create({ data: { id: newId(), hash: hashOf(token), by: by.id, expiresAt, ...options } }),
  ]);
  // A browser never sends the fragment, so the token stays out of every access log.
  return { ...row, link: `${publicUrl}/join#${token}` };
}

export async function findInvitation(db: Database, token: string): Promise<Invitation> {
  const invitation = await db.invitation.findFirst({ where: { hash: hashOf(token), expiresAt: { gt: new Date() } } });
  if (invitation) return invitation;
  throw new ReinsError("not_found", "This link was used, was revoked or has expired. Ask an admin for a new one.");
}

/** If two requests use one link at once, the second fails to delete it, and its whole transaction is rolled back. */
const consume = (db: Database, { id }: Invitation, statements: Statement[]) =>
  db.$transaction([db.invitation.delete({ where: { id } }), ...statements]);

type JoinForm = { token: string; name?: string; email?: string };

/** Lets a newcomer join, or sets the password of the person whose reset link it is. */
export async function redeem(
  db: Database,
  form: JoinForm,
  hashPassword: () => Promise<string>,
): Promise<User & { roleInProject: Rank }> {
  const { token, name, email } = form;
  const invitation = await findInvitation(db, token);
  const { userId, projectId, role, note } = invitation;
  const id = userId ?? randomUUID();
  const newcomer = !userId && name && email ? { id, name, email, role: role === "admin" ? role : "member" } : undefined;
  if (!userId && !newcomer) throw invalid("Joining needs a name and an email address.");
  if (newcomer) await checkEmailIsFree(db, newcomer.email);
  const statements = setPasswordStatements(db, id, await hashPassword());
  const joining: Statement[] = newcomer ? [db.user.createMany({ data: newcomer })] : [];
  if (newcomer?.role === "member") joining.push(setMembership(db, projectId, personMember(id), role as Role));
  try {
    await consume(db, invitation, [...joining, ...statements]);
  } catch (error) {
    // Another request may have used the link or taken the address. Repeating the checks gives the right error.
    await findInvitation(db, token);
    if (newcomer) await checkEmailIsFree(db, newcomer.email);
    throw error;
  }
  const person = await getPerson(db, id);
  await recordAction(db, actorOfUser(person), newcomer ? "people.join" : "people.reset", person, { note, role });
  return { ...person, roleInProject: await roleIn(db, person, projectId) };
}
