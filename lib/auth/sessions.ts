import type { IncomingMessage, ServerResponse } from "node:http";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { betterAuth } from "better-auth/minimal";
import { fromNodeHeaders } from "better-auth/node";
import { LIMITS } from "../core/limits";
import type { Principal, Role } from "../core/roles";
import type { Database } from "../store/database";
import type { Vault } from "../store/vault";
import { isOwnOrigin } from "./origins";
import { isValidToken } from "./sign-in-link";

const OWNER = { id: "owner", name: "Owner", email: "owner@reins.local", role: "admin" };

/** Set by Reins, since a client can write what it likes in X-Forwarded-For. */
const ADDRESS_HEADER = "x-reins-address";

const signInByLink = (db: Database, vault: Vault) =>
  createAuthEndpoint("/link", { method: "GET" }, async (context) => {
    if (!isValidToken(vault, String(context.query?.token))) throw context.redirect("/sign-in?expired=1");
    const user = await db.user.upsert({ where: { id: OWNER.id }, create: OWNER, update: {} });
    const session = await context.context.internalAdapter.createSession(user.id);
    await setSessionCookie(context, { session, user });
    throw context.redirect("/");
  });

export type Sessions = ReturnType<typeof createSessions>;

export function createSessions(db: Database, vault: Vault, publicUrl: string) {
  const auth = betterAuth({
    baseURL: publicUrl,
    secret: vault.derive("sessions"),
    database: prismaAdapter(db, { provider: "sqlite" }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { additionalFields: { role: { type: "string", input: false } } },
    // A session is extended only where its cookie can be too, so it simply lasts a month.
    session: { expiresIn: 30 * 24 * 3600, disableSessionRefresh: true },
    plugins: [{ id: "sign-in-link", endpoints: { link: signInByLink(db, vault) } }],
    trustedOrigins(request) {
      const origin = request?.headers.get("origin");
      return origin && isOwnOrigin(origin, request?.headers.get("host"), publicUrl) ? [origin] : [];
    },
    rateLimit: {
      enabled: true,
      customRules: { "/sign-in/email": { window: 60, max: LIMITS.signInsPerMinute }, "/link": false },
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
      const user = (await auth.api.getSession({ headers: fromNodeHeaders(request.headers) }))?.user;
      return user && { id: `user:${user.id}`, name: user.name, role: user.role as Role, userId: user.id };
    },

    async setPassword(userId: string, email: string, password: string): Promise<void> {
      const account = {
        userId,
        accountId: userId,
        providerId: "credential",
        password: await (await auth.$context).password.hash(password),
      };
      await db.$transaction([
        db.user.update({ where: { id: userId }, data: { email: email.toLowerCase() } }),
        db.account.upsert({ where: { id: userId }, create: { id: userId, ...account }, update: account }),
      ]);
    },
  };
}
