import { LRUCache } from "lru-cache";
import type { Auth } from "../../../core/definitions/connection";
import { messageOf, NotSentError } from "../../../core/errors";
import { isObject, stringifyJson, tryParseJson } from "../../../core/json/json";
import { FORM_TYPE } from "../../../core/tools/http";
import { readBytes } from "../../../platform/net/read-body";
import { scrubber } from "../../../platform/net/scrub";
import { send } from "../../../platform/net/send";

type Client = Extract<Auth, { type: "oauth2" }>;

const TIMEOUT_MS = 15_000;
const MAX_REPLY_BYTES = 2 ** 20;
const USUAL_LIFE_SECONDS = 3600;

/** Calls that need the same token at once share one request for it. */
const tokens = new LRUCache<string, string, { client: Client; secret: string }>({
  max: 1000,
  ttl: USUAL_LIFE_SECONDS * 1000,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { options, context }) {
    const { token, seconds } = await requestToken(context.client, context.secret);
    // Renew the token after 90% of its lifetime, so that it does not expire during a request.
    options.ttl = Math.ceil(seconds * 900);
    return token;
  },
});

async function requestToken({ tokenUrl, clientId, scope, audience, sendAs }: Client, secret: string) {
  const basic = Buffer.from([clientId, secret].map(encodeURIComponent).join(":")).toString("base64");
  const form = new URLSearchParams({
    grant_type: "client_credentials",
    ...(scope && { scope }),
    ...(audience && { audience }),
    ...(sendAs === "body" && { client_id: clientId, client_secret: secret }),
  });
  const { statusCode, body } = await send({
    method: "POST",
    url: new URL(tokenUrl),
    headers: {
      accept: "application/json",
      "content-type": FORM_TYPE,
      ...(sendAs !== "body" && { authorization: `Basic ${basic}` }),
    },
    body: form.toString(),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const parsed = tryParseJson(String(await readBytes(body, MAX_REPLY_BYTES)));
  const reply = isObject(parsed) ? parsed : {};
  if (statusCode < 300 && typeof reply.access_token === "string")
    return { token: reply.access_token, seconds: Number(reply.expires_in) || USUAL_LIFE_SECONDS };
  const scrub = scrubber([secret, basic].map((value) => ({ value, forms: [value] })));
  throw new Error(scrub([`HTTP ${statusCode}`, reply.error, reply.error_description].filter(Boolean).join(", ")));
}

/** An OAuth2 token by the client credentials grant. */
export const accessToken = (client: Client, secret: string): Promise<string> =>
  tokens.forceFetch(stringifyJson(client), { context: { client, secret } }).catch((error) => {
    throw new NotSentError("upstream_failed", `${client.tokenUrl} gave no access token: ${messageOf(error)}`);
  });

export const forgetToken = (client: Client): void => void tokens.delete(stringifyJson(client));
