import { parseJson } from "../../core/json/json";
import { SSO_SESSION_HOURS, type SsoRefusal } from "../../core/sso";
import type { Session, User } from "../../generated/prisma/client";
import { recordAction } from "../../store/audit";
import { newId, type Queries } from "../../store/database";
import { withLock } from "../../store/locks";
import type { GlobalStores } from "../../store/stores";
import { emailOf } from "../credentials";
import type { Person } from "../memberships";
import { actorOfUser } from "../people";
import { newSessionToken, PASSWORD_SESSIONS } from "../session-kinds";
import { type Admission, admissionOf } from "./admission";
import type { Claims } from "./claims";
import { isSameRequest, issuerOf, readSso, type SsoSettings } from "./settings";

/** As for any former admin, the invitations and reset links that they made stop working. */
export async function endAdminRole(db: Queries, person: User): Promise<void> {
  await db.user.update({ where: { id: person.id }, data: { role: "member" } });
  await db.ssoAccount.updateMany({ where: { userId: person.id }, data: { madeAdmin: false } });
  await db.invitation.deleteMany({ where: { by: actorOfUser(person).id } });
}

/** Nobody verified the address of a password account. Whoever chose it must not share the account with its real owner. */
async function removePassword(db: Queries, userId: string) {
  await db.account.deleteMany({ where: { userId } });
  await db.invitation.deleteMany({ where: { userId } });
  await db.session.deleteMany({ where: { userId, ...PASSWORD_SESSIONS } });
}

const ssoGroupsOf = (person?: Person) => new Set(parseJson<string[]>(person?.ssoGroups ?? "[]"));

/** A sign-in that changes nothing about a person's access adds no entry. */
async function audit(db: Queries, { account, before, person }: Admission) {
  const [had, has] = [ssoGroupsOf(before), ssoGroupsOf(person)];
  const add = [...has].filter((group) => !had.has(group));
  const remove = [...had].filter((group) => !has.has(group));
  const isRoleChanged = person.role !== (before?.role ?? "member");
  const isEmailChanged = person.email !== before?.email;
  if (account === "known" && add.length + remove.length === 0 && !isRoleChanged && !isEmailChanged) return;
  const action = { new: "sso.join", linked: "sso.link", known: "sso.update" }[account];
  await recordAction(db, actorOfUser(person), action, {
    name: person.name,
    email: emailOf(person),
    add,
    remove,
    ...(isRoleChanged && (person.role === "admin" ? { role: "admin" } : { revoked: ["admin"] })),
  });
}

/** Creates or updates the person whom the provider has confirmed under the settings `asked`, and gives them a session. */
export const signInWithClaims = (
  { db, vault }: Pick<GlobalStores, "db" | "vault">,
  asked: SsoSettings,
  claims: Claims,
): Promise<{ user: User; session: Session } | { refusal: SsoRefusal }> =>
  // The lock keeps two first sign-ins from making two people, and a session from outliving a change of the settings.
  withLock(db, "people", async (db) => {
    const settings = await readSso({ db, vault });
    if (!settings) return { refusal: "off" };
    if (!isSameRequest(settings, asked)) return { refusal: "expired" };
    const admission = await admissionOf(db, settings, claims);
    if ("refusal" in admission) return admission;

    const { accountId, before, person, madeAdmin } = admission;
    const { id: userId, groups: _, ...fromProvider } = person;
    const user = await db.user.upsert({ where: { id: userId }, create: person, update: fromProvider });
    const account = { userId, issuer: issuerOf(settings), name: user.name, email: emailOf(user), madeAdmin };
    await db.ssoAccount.upsert({ where: { id: accountId }, create: { id: accountId, ...account }, update: account });
    if (before?.role === "admin" && user.role !== "admin") await endAdminRole(db, user);
    await removePassword(db, userId);
    await audit(db, admission);

    await db.session.deleteMany({ where: { userId, expiresAt: { lt: new Date() } } });
    const expiresAt = new Date(Date.now() + SSO_SESSION_HOURS * 3_600_000);
    const session = await db.session.create({
      data: { id: newId(), token: newSessionToken("sso"), userId, expiresAt },
    });
    return { user, session };
  });
