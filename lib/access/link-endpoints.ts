import { randomBytes } from "node:crypto";
import { APIError, createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { z } from "zod";
import { name } from "../core/definitions/fields";
import { ReinsError } from "../core/errors";
import { errorForForm } from "../core/invalid-input";
import { recordAction } from "../store/audit";
import type { Database } from "../store/database";
import type { Vault } from "../store/vault";
import { email, OWNER, password } from "./credentials";
import { findInvitation, redeem } from "./invitations";
import { actorOfUser, getPerson } from "./people";
import { isValidToken } from "./sign-in-link";

/** Begins the token of a session that a sign-in link opened. */
export const FROM_LINK = "link_";

const ofToken = z.object({ token: z.string() });

const joining = ofToken.extend({ password, name: name.optional(), email: email.optional() });

/** better-auth answers any error but its own with a bare 500. */
function asApiError(error: unknown): never {
  if (!(error instanceof ReinsError)) throw error;
  throw new APIError(error.status as APIError["status"], { code: error.code, message: error.message });
}

/** better-auth would word a refusal for programmers, and this one is read on the page. */
function readJoining(body: unknown) {
  const { data, error } = joining.safeParse(body);
  return data ?? asApiError(errorForForm(error.issues));
}

/** Whatever was done to the owner, a sign-in link makes them an admin again. */
async function restoreOwner(db: Database) {
  const before = await db.user.findUnique({ where: { id: OWNER.id } });
  const owner = await db.user.upsert({ where: { id: OWNER.id }, create: OWNER, update: { role: OWNER.role } });
  if (before?.role !== owner.role) await recordAction(db, actorOfUser(owner), "people.own", owner);
  return owner;
}

/** The ways in that begin with a link. */
export const linkEndpoints = (db: Database, vault: Vault, onSessionsEnded: () => Promise<void>) => ({
  link: createAuthEndpoint("/link", { method: "GET" }, async (context) => {
    if (!isValidToken(vault, String(context.query?.token))) throw context.redirect("/sign-in?expired=1");
    const user = await restoreOwner(db);
    const token = FROM_LINK + randomBytes(24).toString("base64url");
    const session = await context.context.internalAdapter.createSession(user.id, false, { token }, true);
    await setSessionCookie(context, { session, user });
    throw context.redirect("/");
  }),

  invitation: createAuthEndpoint("/invitation", { method: "POST", body: ofToken }, async ({ body }) => {
    const { role, userId } = await findInvitation(db, body.token).catch(asApiError);
    return userId ? { email: (await getPerson(db, userId)).email } : { role };
  }),

  join: createAuthEndpoint("/join", { method: "POST" }, async (context) => {
    const [body, auth] = [readJoining(context.body), context.context];
    const user = await redeem(db, body, () => auth.password.hash(body.password)).catch(asApiError);
    await onSessionsEnded();
    await setSessionCookie(context, { session: await auth.internalAdapter.createSession(user.id), user });
    return { role: user.role };
  }),
});
