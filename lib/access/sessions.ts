import type { IncomingMessage, ServerResponse } from "node:http";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { createAuthMiddleware } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { fromNodeHeaders } from "better-auth/node";
import { invalid, ReinsError } from "../core/errors";
import { LIMITS } from "../core/limits";
import { countUp } from "../store/counters";
import type { Database } from "../store/database";
import { throwStorageError } from "../store/errors";
import type { Vault } from "../store/vault";
import { checkEmailIsFree, emailOf, setPasswordStatements } from "./credentials";
import { asApiError, linkEndpoints } from "./link-endpoints";
import type { Person } from "./memberships";
import { isOwnOrigin } from "./origins";
import { type SessionKind, sessionKindOf } from "./session-kinds";
import { ssoEndpoints } from "./sso/endpoints";
import { checkPasswordsAreOn, whyNoPassword } from "./sso/passwords";

/** Reins passes the client's address to better-auth in this header, because a client can forge X-Forwarded-For. */
const ADDRESS_HEADER = "x-reins-address";

const ATTEMPTS = { window: 60, max: LIMITS.signInsPerMinute };

const STORED_TEXT = { type: "string", input: false, required: true } as const;

type NewPassword = { email: string; password: string; currentPassword?: string };

export type Sessions = ReturnType<typeof createSessions>;

/** `onEnded` is called when signing out, a reset link or single sign-on may have ended some access. */
export function createSessions(db: Database, vault: Vault, publicUrl: string, onEnded: () => Promise<void>) {
  async function countAttempt(key: string, { window, max }: { window: number; max: number }) {
    const allowed = (await countUp(db, `sign-in/${key}`, window * 1000)) <= max;
    return { allowed, retryAfter: allowed ? null : window };
  }

  const stores = { db, vault };
  const checkPasswordSignIn = () => checkPasswordsAreOn(stores).catch(asApiError);

  const auth = betterAuth({
    baseURL: publicUrl,
    secret: vault.derive("sessions"),
    database: prismaAdapter(db, { provider: db.shared ? "postgresql" : "sqlite" }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { additionalFields: { role: STORED_TEXT, groups: STORED_TEXT, ssoGroups: STORED_TEXT } },
    // Most responses cannot renew the cookie, so a session is never extended. It lasts a month, unless it
    // came from single sign-on.
    session: { expiresIn: 30 * 24 * 3600, disableSessionRefresh: true },
    plugins: [
      { id: "links", endpoints: linkEndpoints(db, vault, onEnded) },
      { id: "sso", endpoints: ssoEndpoints(stores, publicUrl, onEnded) },
    ],
    hooks: {
      before: createAuthMiddleware(async ({ path }) => {
        if (path === "/sign-in/email") await checkPasswordSignIn();
      }),
    },
    databaseHooks: {
      session: {
        create: {
          // Passwords may have been turned off while this one was being hashed.
          async before({ token }) {
            if (sessionKindOf(token) === "password") await checkPasswordSignIn();
          },
        },
        delete: { after: onEnded },
      },
    },
    trustedOrigins(request) {
      const origin = request?.headers.get("origin");
      return origin && isOwnOrigin(origin, request?.headers.get("host"), publicUrl) ? [origin] : [];
    },
    rateLimit: {
      enabled: true,
      customStorage: { consume: countAttempt },
      customRules: {
        "/sign-in/email": ATTEMPTS,
        "/join": ATTEMPTS,
        "/link": false,
        "/methods": false,
        "/sign-out": false,
      },
    },
    advanced: {
      // Cookies ignore ports, so two installations on one host need different names.
      cookiePrefix: `reins-${vault.derive("cookie-name").replace(/\W/g, "").slice(0, 8)}`,
      useSecureCookies: publicUrl.startsWith("https:"),
      ipAddress: { ipAddressHeaders: [ADDRESS_HEADER] },
    },
    telemetry: { enabled: false },
    logger: { disabled: true },
  });

  /** better-auth hides the cause of a failed lookup. A test query shows whether the database is down. */
  const findSession = (headers: Headers) =>
    auth.api.getSession({ headers }).catch(async (error) => {
      await db.$queryRaw`SELECT 1`.catch(throwStorageError);
      throw error;
    });

  /** `requiredHash` is set if changing the password needs the current one. A session from a sign-in link does not. */
  async function sessionOf(cookie = "") {
    const found = await findSession(new Headers({ cookie }));
    if (!found) throw new ReinsError("unauthorized", "The session has ended. Sign in again.");
    const hash = (await db.account.findUnique({ where: { id: found.user.id } }))?.password;
    const kind = sessionKindOf(found.session.token);
    return { ...found, kind, hash, requiredHash: kind === "link" ? undefined : hash };
  }

  return {
    async handle(
      request: IncomingMessage,
      address: string,
      body: string | undefined,
      response: ServerResponse,
    ): Promise<void> {
      const headers = fromNodeHeaders({ ...request.headers, [ADDRESS_HEADER]: address });
      const authResponse = await auth.handler(
        new Request(new URL(request.url ?? "", publicUrl), { method: request.method, headers, body }),
      );
      response.writeHead(authResponse.status, {
        ...Object.fromEntries(authResponse.headers),
        "set-cookie": authResponse.headers.getSetCookie(),
      });
      response.end(await authResponse.text());
    },

    async personOf(request: IncomingMessage): Promise<Person | undefined> {
      return (await findSession(fromNodeHeaders(request.headers)))?.user;
    },

    async signInOf(cookie: string | undefined) {
      const { user, kind, hash, requiredHash } = await sessionOf(cookie);
      return {
        email: hash ? user.email : kind === "sso" ? emailOf(user) : undefined,
        asksForPassword: Boolean(requiredHash),
        whyNoPassword: await whyNoPassword(stores, user.id),
      };
    },

    async kindOf(cookie: string | undefined): Promise<SessionKind> {
      return (await sessionOf(cookie)).kind;
    },

    async setPassword(cookie: string | undefined, { email, password, currentPassword }: NewPassword): Promise<void> {
      const { user, session, requiredHash } = await sessionOf(cookie);
      await checkPasswordsAreOn(stores, user.id);
      const passwords = (await auth.$context).password;
      if (requiredHash) {
        if (!currentPassword) throw invalid("Give your present password too.");
        if (!(await countAttempt(user.id, ATTEMPTS)).allowed)
          throw new ReinsError("too_many_requests", "Too many attempts. Wait a minute.");
        if (!(await passwords.verify({ hash: requiredHash, password: currentPassword })))
          throw invalid("That is not your present password.");
      }
      const statements = setPasswordStatements(db, user.id, await passwords.hash(password), session.id);
      await checkEmailIsFree(db, email, user.id);
      const where = { id: user.id, email: { not: email } };
      await db.$transaction([db.user.updateMany({ where, data: { email, emailVerified: false } }), ...statements]);
    },
  };
}
