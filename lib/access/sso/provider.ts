import * as oidc from "openid-client";
import { messageOf, ReinsError } from "../../core/errors";
import { isObject, type JsonObject } from "../../core/json/json";
import { decompressed, readBytes } from "../../platform/net/read-body";
import { send } from "../../platform/net/send";
import { type Claims, lacksClaims, mergeClaims } from "./claims";
import type { SsoSettings } from "./settings";

const TIMEOUT_SECONDS = 15;
const RESPONSE_BYTES = 2 ** 20;

/** The random values that tie the provider's answer to the browser that began the sign-in. */
export type Checks = { state: string; nonce: string; verifier: string };

/** The person cancelled, or the provider does not let them use Reins. */
export class DeniedError extends ReinsError {}

/** The library's requests go through `send` and its network rules. */
const fetchThroughSend: oidc.CustomFetch = async (url, { method, headers, body, signal }) => {
  const once = method === "POST";
  const response = await send({ method, url: new URL(url), headers, body: body?.toString(), signal, once });
  const bytes = await readBytes(response.body, RESPONSE_BYTES);
  if (!bytes) throw new Error(`The response is larger than ${RESPONSE_BYTES / 2 ** 20} MB`);
  const content = await decompressed(bytes, response.headers["content-encoding"], RESPONSE_BYTES);
  return new Response(content.length > 0 ? content.toString() : null, {
    status: response.statusCode,
    headers: { "content-type": String(response.headers["content-type"]) },
  });
};

/** The library's own messages are general. The particulars are in an error's fields and causes. */
function reasonOf(error: unknown): string {
  if (error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError)
    return `It answered "${[error.error, error.error_description].filter(Boolean).join(": ").slice(0, 300)}"`;
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Response)
    return cause.ok ? "It did not answer with JSON" : `It answered with the status ${cause.status}`;
  if (cause instanceof Error && !(error instanceof ReinsError)) return reasonOf(cause);
  if (isObject(cause) && cause.attribute === "issuer" && isObject(cause.body))
    return `It calls itself ${String(cause.body.issuer).slice(0, 300)}, so enter that as the issuer`;
  return messageOf(error).replace(/^./, (letter) => letter.toUpperCase());
}

const failing = (step: string) => (error: unknown) => {
  const isDenied = error instanceof oidc.AuthorizationResponseError && error.error === "access_denied";
  throw new (isDenied ? DeniedError : ReinsError)("upstream_failed", `${step} ${reasonOf(error).replace(/\.?$/, ".")}`);
};

/** The secret goes in the body where it may, because providers disagree on how to decode it from the header. */
const authenticationBy =
  (secret: string): oidc.ClientAuth =>
  (server, ...request) => {
    const inBody = server.token_endpoint_auth_methods_supported?.includes("client_secret_post") ?? true;
    return (inBody ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };

/** Reads the provider's configuration. Nothing is cached, so new signing keys work at once. */
export function discover({ issuer, clientId, clientSecret }: SsoSettings): Promise<oidc.Configuration> {
  const url = new URL(issuer);
  return oidc
    .discovery(url, clientId, undefined, authenticationBy(clientSecret), {
      [oidc.customFetch]: fetchThroughSend,
      timeout: TIMEOUT_SECONDS,
      // The first has the ID token's signature checked, where the library would rely on TLS alone.
      execute: [oidc.enableNonRepudiationChecks, ...(url.protocol === "http:" ? [oidc.allowInsecureRequests] : [])],
    })
    .catch(failing(`Could not read the OpenID configuration of ${issuer}.`));
}

export const newChecks = (): Checks => ({
  state: oidc.randomState(),
  nonce: oidc.randomNonce(),
  verifier: oidc.randomPKCECodeVerifier(),
});

/** The provider's page on which the person signs in. With `again`, it asks even if someone is signed in there. */
export async function authorizationUrl(
  settings: SsoSettings,
  redirectUrl: string,
  checks: Checks,
  again: boolean,
): Promise<string> {
  const provider = await discover(settings);
  const parameters = {
    redirect_uri: redirectUrl,
    scope: [...new Set(`openid ${settings.scopes}`.match(/[^\s,]+/g))].join(" "),
    state: checks.state,
    nonce: checks.nonce,
    code_challenge: await oidc.calculatePKCECodeChallenge(checks.verifier),
    code_challenge_method: "S256",
    ...(again && { prompt: "login" }),
  };
  try {
    return oidc.buildAuthorizationUrl(provider, parameters).href;
  } catch (error) {
    return failing("The identity provider names no usable sign-in page.")(error);
  }
}

/** Exchanges the code in `callback`, the address to which the provider sent the browser. No token is kept. */
export async function fetchClaims(settings: SsoSettings, callback: URL, checks: Checks): Promise<Claims> {
  const provider = await discover(settings);
  const tokens = await oidc
    .authorizationCodeGrant(provider, callback, {
      expectedState: checks.state,
      expectedNonce: checks.nonce,
      pkceCodeVerifier: checks.verifier,
    })
    .catch(failing("The identity provider did not confirm the sign-in."));
  // With a nonce to check, the library insists on an ID token.
  const idToken = tokens.claims() as Claims;
  if (!idToken.sub) throw new ReinsError("upstream_failed", "The ID token's `sub` is empty.");
  if (!provider.serverMetadata().userinfo_endpoint || !lacksClaims(idToken, settings)) return idToken;
  // A failure here fails the sign-in. Going on would take the person's groups away.
  const userinfo = await oidc
    .fetchUserInfo(provider, tokens.access_token, idToken.sub)
    .catch(failing("Could not read the identity provider's userinfo."));
  return mergeClaims(idToken, userinfo as JsonObject);
}
