import { createHash, randomUUID } from "node:crypto";
import { stringifyJson } from "../../core/json/json";
import { isInGroup } from "../../core/projects";
import type { SsoRefusal } from "../../core/sso";
import type { User } from "../../generated/prisma/client";
import type { Queries } from "../../store/database";
import { OWNER, placeholderEmail } from "../credentials";
import type { Person } from "../memberships";
import { type Claims, type Profile, profileOf } from "./claims";
import { issuerOf, type SsoSettings } from "./settings";

/** What a sign-in does to someone whom it lets in. */
export type Admission = {
  accountId: string;
  /** "linked" is the first single sign-on of someone who was here already. */
  account: "new" | "linked" | "known";
  before?: User;
  person: Person;
  /** They are an admin only because of a group. */
  madeAdmin: boolean;
};

export const isInAdminGroup = (groups: string[], { adminGroups }: SsoSettings): boolean =>
  adminGroups.some((group) => isInGroup(groups, group));

export function domainRefusal(email: string | undefined, { allowedDomains }: SsoSettings): SsoRefusal | undefined {
  if (allowedDomains.length === 0) return undefined;
  if (!email) return "unverified";
  return allowedDomains.some((domain) => email.endsWith(`@${domain}`)) ? undefined : "domain";
}

/** Whether a first sign-in takes over the account of `holder`, who has the same verified address. */
async function mayLink(db: Queries, holder: User, { isConfirmed }: Profile, settings: SsoSettings) {
  if (holder.id === OWNER.id && !isConfirmed) return false;
  // If the provider knows the holder by another `sub`, the address has passed to someone else.
  return (await db.ssoAccount.count({ where: { userId: holder.id, issuer: issuerOf(settings) } })) === 0;
}

/** Decides who these claims are and what they get. It changes nothing, so a test shows what a sign-in would do. */
export async function admissionOf(
  db: Queries,
  settings: SsoSettings,
  claims: Claims,
): Promise<Admission | { refusal: SsoRefusal }> {
  const profile = profileOf(claims, settings);
  const { email, groups } = profile;
  const refusal = domainRefusal(email, settings);
  if (refusal) return { refusal };

  const accountId = createHash("sha256")
    .update(stringifyJson([claims.iss, claims.sub]))
    .digest("hex");
  const known = await db.ssoAccount.findUnique({ where: { id: accountId }, include: { user: true } });
  if (known && !known.user) return { refusal: "removed" };
  const holder = email ? await db.user.findUnique({ where: { email } }) : null;
  const linked = !known && holder && (await mayLink(db, holder, profile, settings)) ? holder : undefined;
  const before = known?.user ?? linked;

  const id = before?.id ?? randomUUID();
  const isAdminAnyway =
    before?.role === "admin" && (await db.ssoAccount.count({ where: { userId: id, madeAdmin: true } })) === 0;
  const madeAdmin = !isAdminAnyway && isInAdminGroup(groups, settings);
  const address = email && !holder ? email : (before?.email ?? placeholderEmail(id));
  const person = {
    id,
    name: profile.name ?? before?.name ?? `Person ${accountId.slice(0, 6)}`,
    email: address,
    emailVerified: address === email || Boolean(before?.emailVerified),
    role: isAdminAnyway || madeAdmin ? "admin" : "member",
    groups: before?.groups ?? "[]",
    ssoGroups: stringifyJson(groups),
  };
  return { accountId, account: known ? "known" : linked ? "linked" : "new", before, person, madeAdmin };
}
