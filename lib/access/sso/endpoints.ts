import type { GenericEndpointContext } from "better-auth";
import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { ReinsError } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import { type SignInMethods, SSO_SESSION_HOURS, type SsoRefusal } from "../../core/sso";
import { logger } from "../../platform/logger";
import type { GlobalStores } from "../../store/stores";
import { authorizationUrl, type Checks, DeniedError, fetchClaims, newChecks } from "./provider";
import { readSso, redirectUrl, type SsoSettings, startUrl } from "./settings";
import { signInWithClaims } from "./sign-in";
import { findUnfinishedTest, finishTest, type TestSignIn } from "./test-sign-ins";

const ATTEMPT_SECONDS = 15 * 60;

/** A cookie holds about 4,000 bytes. */
const NEXT_PATH = /^\/[ -~]{0,1500}$/;

/** A sign-in that has begun. It is sealed in a cookie, so only that browser can finish it, on any server. */
type Attempt = Checks & { expiresAt: number; next: string; issuer: string; testId?: string };

/** Each attempt has its own cookie, so that several tabs can sign in at once. */
const cookieOf = ({ context }: GenericEndpointContext, state: string) =>
  context.createAuthCookie(`sso-${state}`, { path: "/api/auth/sso", maxAge: ATTEMPT_SECONDS });

const refused = (sso: SsoRefusal, next = "/") => `/sign-in?${new URLSearchParams({ sso, next })}`;

const TEST_FINISHED = "/sign-in?tested=1";

/** The better-auth endpoints of single sign-on. `onAccessEnded` is called when a sign-in may have taken access away. */
export function ssoEndpoints(
  stores: Pick<GlobalStores, "db" | "vault">,
  publicUrl: string,
  onAccessEnded: () => Promise<void>,
) {
  const { vault } = stores;

  /** Talks to the provider with the settings of the attempt. Like `step`, it resolves to where the browser goes next. */
  async function withProvider(
    { testId, next }: Pick<Attempt, "testId" | "next">,
    step: (settings: SsoSettings, test?: TestSignIn) => Promise<string>,
  ): Promise<string> {
    const test = testId ? await findUnfinishedTest(stores, testId) : undefined;
    const settings = testId ? test?.settings : await readSso(stores);
    if (!settings) return refused(testId ? "expired" : "off", next);
    return step(settings, test).catch(async (error) => {
      if (!(error instanceof ReinsError)) throw error;
      if (test) return finishTest(stores, { ...test, problem: error.message }).then(() => TEST_FINISHED);
      logger.warn(`Single sign-on failed. ${error.message}`);
      return refused(error instanceof DeniedError ? "denied" : "failed", next);
    });
  }

  function takeAttempt(context: GenericEndpointContext): Attempt | undefined {
    const state = String(context.query?.state);
    const { name, attributes } = cookieOf(context, state);
    const sealed = context.getCookie(name);
    if (!sealed || !vault.hasSealed(sealed)) return undefined;
    context.setCookie(name, "", { ...attributes, maxAge: 0 });
    const attempt = parseJson<Attempt>(vault.open(sealed));
    return attempt.state === state && attempt.expiresAt > Date.now() ? attempt : undefined;
  }

  return {
    methods: createAuthEndpoint("/methods", { method: "GET" }, async (context): Promise<SignInMethods> => {
      const settings = await readSso(stores);
      context.setHeader("cache-control", "no-store");
      // The address is absolute, because the cookie must be set on the host that the provider sends people back to.
      const sso = settings && { name: settings.name || undefined, url: startUrl(publicUrl) };
      return { passwords: settings?.passwords ?? true, sso };
    }),

    ssoStart: createAuthEndpoint("/sso/start", { method: "GET" }, async (context) => {
      const { next, test, again } = context.query ?? {};
      const attempt = {
        ...newChecks(),
        expiresAt: Date.now() + ATTEMPT_SECONDS * 1000,
        next: NEXT_PATH.test(String(next)) ? String(next) : "/",
        testId: test ? String(test) : undefined,
      };
      const location = await withProvider(attempt, async (settings) => {
        const url = await authorizationUrl(settings, redirectUrl(publicUrl), attempt, Boolean(again));
        const { name, attributes } = cookieOf(context, attempt.state);
        context.setCookie(
          name,
          vault.seal(stringifyJson({ ...attempt, issuer: settings.issuer } satisfies Attempt)),
          attributes,
        );
        return url;
      });
      throw context.redirect(location);
    }),

    ssoCallback: createAuthEndpoint("/sso/callback", { method: "GET", requireRequest: true }, async (context) => {
      const attempt = takeAttempt(context);
      if (!attempt) throw context.redirect(refused("expired"));
      const location = await withProvider(attempt, async (settings, test) => {
        // One provider's code is never sent to another.
        if (settings.issuer !== attempt.issuer) return refused("expired", attempt.next);
        const callback = new URL(redirectUrl(publicUrl) + new URL(context.request.url).search);
        const claims = await fetchClaims(settings, callback, attempt);
        if (test) return finishTest(stores, { ...test, claims }).then(() => TEST_FINISHED);
        const signedIn = await signInWithClaims(stores, settings, claims);
        if ("refusal" in signedIn) return refused(signedIn.refusal, attempt.next);
        await onAccessEnded();
        await setSessionCookie(context, signedIn, false, { maxAge: SSO_SESSION_HOURS * 3600 });
        // The origin is prepended so that a crafted link cannot redirect to another site.
        return new URL(publicUrl + attempt.next).href;
      });
      throw context.redirect(location);
    }),
  };
}
