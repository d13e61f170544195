import { z } from "zod";
import { ReinsError } from "../core/errors";
import type { Database } from "../store/database";

export const OWNER = { id: "owner", name: "Owner", email: "owner@reins.local", role: "admin" };

export const email = z.email("Expected an email address").max(254).toLowerCase();

export const password = z.string().min(10, "Use at least 10 characters").max(128, "Use at most 128 characters");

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
