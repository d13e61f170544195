import type { IncomingMessage, ServerResponse } from "node:http";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { betterAuth } from "better-auth/minimal";
import { fromNodeHeaders } from "better-auth/node";
import { invalid, ReinsError } from "../core/errors";
import { LIMITS } from "../core/limits";
import type { Principal, Role } from "../core/roles";
import { countUp } from "../store/counters";
import type { Database } from "../store/database";
import { throwStorageError } from "../store/errors";
import type { Vault } from "../store/vault";
import { checkEmailIsFree, settingPassword } from "./credentials";
import { FROM_LINK, linkEndpoints } from "./link-endpoints";
import { isOwnOrigin } from "./origins";
import { actorOfUser } from "./people";

/** Set by Reins, since a client can write what it likes in X-Forwarded-For. */
const ADDRESS_HEADER = "x-reins-address";

const ATTEMPTS = { window: 60, max: LIMITS.signInsPerMinute };

type NewPassword = { email: string; password: string; currentPassword?: string };

export type Sessions = ReturnType<typeof createSessions>;

/** `onEnded` is called when signing out or a reset link has ended a session. */
export function createSessions(db: Database, vault: Vault, publicUrl: string, onEnded: () => Promise<void>) {
  async function attempt(key: string, { window, max }: { window: number; max: number }) {
    const allowed = (await countUp(db, `sign-in/${key}`, window * 1000)) <= max;
    return { allowed, retryAfter: allowed ? null : window };
  }

  const auth = betterAuth({
    baseURL: publicUrl,
    secret: vault.derive("sessions"),
    database: prismaAdapter(db, { provider: db.shared ? "postgresql" : "sqlite" }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { additionalFields: { role: { type: "string", input: false } } },
    // A session is extended only where its cookie can be too, so it simply lasts a month.
    session: { expiresIn: 30 * 24 * 3600, disableSessionRefresh: true },
    plugins: [{ id: "links", endpoints: linkEndpoints(db, vault, onEnded) }],
    databaseHooks: { session: { delete: { after: onEnded } } },
    trustedOrigins(request) {
      const origin = request?.headers.get("origin");
      return origin && isOwnOrigin(origin, request?.headers.get("host"), publicUrl) ? [origin] : [];
    },
    rateLimit: {
      enabled: true,
      customStorage: { consume: attempt },
      customRules: { "/sign-in/email": ATTEMPTS, "/join": ATTEMPTS, "/link": false, "/sign-out": false },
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

  /** better-auth hides why it could not look, so the database is asked whether it is there. */
  const find = (headers: Headers) =>
    auth.api.getSession({ headers }).catch(async (error) => {
      await db.$queryRaw`SELECT 1`.catch(throwStorageError);
      throw error;
    });

  /** `guard` is the hash of the password that must be given to change it. A sign-in link is proof enough. */
  async function sessionOf(cookie = "") {
    const found = await find(new Headers({ cookie }));
    if (!found) throw new ReinsError("unauthorized", "The session has ended. Sign in again.");
    const hash = (await db.account.findUnique({ where: { id: found.user.id } }))?.password;
    return { ...found, hash, guard: found.session.token.startsWith(FROM_LINK) ? undefined : hash };
  }

  return {
    async handle(
      request: IncomingMessage,
      address: string,
      body: string | undefined,
      response: ServerResponse,
    ): Promise<void> {
      const headers = fromNodeHeaders({ ...request.headers, [ADDRESS_HEADER]: address });
      const answer = await auth.handler(
        new Request(new URL(request.url ?? "", publicUrl), { method: request.method, headers, body }),
      );
      response.writeHead(answer.status, {
        ...Object.fromEntries(answer.headers),
        "set-cookie": answer.headers.getSetCookie(),
      });
      response.end(await answer.text());
    },

    async principalOf(request: IncomingMessage): Promise<Principal | undefined> {
      const user = (await find(fromNodeHeaders(request.headers)))?.user;
      return user && { ...actorOfUser(user), role: user.role as Role, userId: user.id };
    },

    async signInOf(cookie: string | undefined) {
      const { user, hash, guard } = await sessionOf(cookie);
      return { email: hash ? user.email : undefined, asksForPassword: Boolean(guard) };
    },

    async setPassword(cookie: string | undefined, { email, password, currentPassword }: NewPassword): Promise<void> {
      const { user, session, guard } = await sessionOf(cookie);
      const passwords = (await auth.$context).password;
      if (guard) {
        if (!currentPassword) throw invalid("Give your present password too.");
        if (!(await attempt(user.id, ATTEMPTS)).allowed)
          throw new ReinsError("too_many_requests", "Too many attempts. Wait a minute.");
        if (!(await passwords.verify({ hash: guard, password: currentPassword })))
          throw invalid("That is not your present password.");
      }
      const statements = settingPassword(db, user.id, await passwords.hash(password), session.id);
      await checkEmailIsFree(db, email, user.id);
      await db.$transaction([db.user.update({ where: { id: user.id }, data: { email } }), ...statements]);
    },
  };
}
