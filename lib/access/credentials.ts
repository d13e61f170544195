import { z } from "zod";
import { ReinsError } from "../core/errors";
import type { User } from "../generated/prisma/client";
import type { Database } from "../store/database";

export const OWNER = { id: "owner", name: "Owner", email: "owner@reins.local", role: "admin" };

export const email = z.email("Expected an email address").max(254).toLowerCase();

export const password = z.string().min(10, "Use at least 10 characters").max(128, "Use at most 128 characters");

const PLACEHOLDER_DOMAIN = "@sso.invalid";

/** Every person needs a unique address. This one is stored when single sign-on gives them none. */
export const placeholderEmail = (userId: string): string => userId + PLACEHOLDER_DOMAIN;

/** The person's address, unless it is a placeholder. */
export const emailOf = ({ email }: { email: string }): string | undefined =>
  email.endsWith(PLACEHOLDER_DOMAIN) ? undefined : email;

/** The address, if single sign-on or an admin has confirmed it. Anyone else could have typed a colleague's. */
export const verifiedEmailOf = (person: Pick<User, "email" | "emailVerified" | "role">): string | undefined =>
  person.emailVerified || person.role === "admin" ? emailOf(person) : undefined;

/** Reins made up these addresses, so no identity provider can vouch for them. */
export const isReserved = (address: string): boolean => address === OWNER.email || address.endsWith(PLACEHOLDER_DOMAIN);

/** The owner's default address is always reserved, because a sign-in link may have to create the owner again. */
export async function checkEmailIsFree(db: Database, address: string, userId?: string): Promise<void> {
  const holder = address === OWNER.email ? OWNER : await db.user.findUnique({ where: { email: address } });
  if (holder && holder.id !== userId) throw new ReinsError("conflict", `Someone else already signs in as ${address}.`);
}

/** The statements that set a person's password, and delete their reset links and all sessions but `keptSessionId`. */
export function setPasswordStatements(db: Database, userId: string, hash: string, keptSessionId?: string) {
  const account = { userId, accountId: userId, providerId: "credential", password: hash };
  return [
    db.account.upsert({ where: { id: userId }, create: { id: userId, ...account }, update: account }),
    db.session.deleteMany({ where: { userId, id: { not: keptSessionId } } }),
    db.invitation.deleteMany({ where: { userId } }),
  ];
}
