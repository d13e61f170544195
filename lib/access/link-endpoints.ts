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
import { newSessionToken } from "./session-kinds";
import { isValidToken } from "./sign-in-link";
import { checkPasswordsAreOn } from "./sso/passwords";

const tokenBody = z.object({ token: z.string() });

const joinBody = tokenBody.extend({ password, name: name.optional(), email: email.optional() });

/** better-auth turns every error that is not an APIError into an empty 500. */
export function asApiError(error: unknown): never {
  if (!(error instanceof ReinsError)) throw error;
  throw new APIError(error.status as APIError["status"], { code: error.code, message: error.message });
}

/** better-auth's validation messages are written for programmers, but the join page shows these to people. */
function parseJoinBody(body: unknown) {
  const { data, error } = joinBody.safeParse(body);
  return data ?? asApiError(errorForForm(error.issues));
}

/** A sign-in link makes the owner an admin again, even after they were demoted or removed. */
async function restoreOwner(db: Database) {
  const before = await db.user.findUnique({ where: { id: OWNER.id } });
  const owner = await db.user.upsert({ where: { id: OWNER.id }, create: OWNER, update: { role: OWNER.role } });
  if (before?.role !== owner.role) await recordAction(db, actorOfUser(owner), "people.own", owner);
  return owner;
}

/** Invitations and reset links both end in a password. */
async function usableInvitation(db: Database, vault: Vault, token: string) {
  await checkPasswordsAreOn({ db, vault });
  const invitation = await findInvitation(db, token);
  await checkPasswordsAreOn({ db, vault }, invitation.userId);
  return invitation;
}

/** The better-auth endpoints behind sign-in links, invitations and reset links. */
export const linkEndpoints = (db: Database, vault: Vault, onSessionsEnded: () => Promise<void>) => ({
  link: createAuthEndpoint("/link", { method: "GET" }, async (context) => {
    if (!isValidToken(vault, String(context.query?.token))) throw context.redirect("/sign-in?expired=1");
    const user = await restoreOwner(db);
    const token = newSessionToken("link");
    const session = await context.context.internalAdapter.createSession(user.id, false, { token }, true);
    await setSessionCookie(context, { session, user });
    throw context.redirect("/");
  }),

  invitation: createAuthEndpoint("/invitation", { method: "POST", body: tokenBody }, async ({ body }) => {
    const { role, userId } = await usableInvitation(db, vault, body.token).catch(asApiError);
    return userId ? { email: (await getPerson(db, userId)).email } : { role };
  }),

  join: createAuthEndpoint("/join", { method: "POST" }, async (context) => {
    const [body, auth] = [parseJoinBody(context.body), context.context];
    await usableInvitation(db, vault, body.token).catch(asApiError);
    const user = await redeem(db, body, () => auth.password.hash(body.password)).catch(asApiError);
    await onSessionsEnded();
    await setSessionCookie(context, { session: await auth.internalAdapter.createSession(user.id), user });
    return { role: user.roleInProject };
  }),
});
