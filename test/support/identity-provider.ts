import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { startLoopback } from "./loopback";

export const CLIENT = { clientId: "reins", clientSecret: "client-secret-0123456789" };

const newKeys = () => generateKeyPairSync("rsa", { modulusLength: 2048 });
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

export const foreignKey = () => newKeys().privateKey;

/** An OpenID provider that says whatever a test wants, including what a real one never would. */
export async function startIdentityProvider(metadata = {}) {
  const { publicKey, privateKey } = newKeys();
  const grants = new Map();

  function token({ body, headers }) {
    const form = Object.fromEntries(new URLSearchParams(body));
    const grant = grants.get(form.code);
    const secret = form.client_secret ?? decodeURIComponent(atob(headers.authorization.slice(6)).split(":")[1]);
    if (secret !== CLIENT.clientSecret) return { error: "invalid_client", error_description: "Wrong secret" };
    const challenge = createHash("sha256").update(form.code_verifier).digest("base64url");
    if (grant.isUsed || challenge !== grant.code_challenge || form.redirect_uri !== grant.redirect_uri)
      return { error: "invalid_grant" };
    grant.isUsed = true;
    const iat = Math.floor(Date.now() / 1000);
    const claims = { iss: server.url, aud: grant.client_id, iat, exp: iat + 600, nonce: grant.nonce, ...grant.claims };
    const signed = `${encoded({ alg: "RS256" })}.${encoded(claims)}`;
    const signature = sign("sha256", Buffer.from(signed), grant.key ?? privateKey).toString("base64url");
    return { token_type: "Bearer", access_token: form.code, id_token: `${signed}.${signature}` };
  }

  function userinfo({ headers }) {
    const { claims, userinfo } = grants.get(headers.authorization.split(" ")[1]);
    return { sub: claims.sub, ...userinfo };
  }

  const routes = {
    "/.well-known/openid-configuration": () => ({
      issuer: server.url,
      authorization_endpoint: `${server.url}/authorize`,
      token_endpoint: `${server.url}/token`,
      userinfo_endpoint: `${server.url}/userinfo`,
      jwks_uri: `${server.url}/keys`,
      ...metadata,
    }),
    "/keys": () => ({ keys: [publicKey.export({ format: "jwk" })] }),
    "/token": token,
    "/userinfo": userinfo,
  };
  const server = await startLoopback((request, response) => {
    const answer = routes[request.url]?.(request);
    response.statusCode = !answer ? 404 : answer.error ? 400 : 200;
    return answer ?? {};
  });

  return {
    ...server,
    /** Stands for the person who signs in at `url`. Returns the address that they are sent back to. */
    approve(url, claims, { userinfo = {}, key = undefined } = {}) {
      const asked = Object.fromEntries(new URL(url).searchParams);
      const code = randomUUID();
      grants.set(code, { ...asked, claims, userinfo, key });
      return `${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state })}`;
    },
  };
}
