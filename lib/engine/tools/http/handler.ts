import { setTimeout as sleep } from "node:timers/promises";
import type { ActionOf } from "../../../core/definitions/actions";
import { beforeSending, messageOf } from "../../../core/errors";
import type { JsonObject } from "../../../core/json/json";
import { DEFAULTS, LIMITS } from "../../../core/limits";
import { decodeText, decompressed, isTextType, readBytes } from "../../../platform/net/read-body";
import type { Incoming } from "../../../platform/net/send";
import type { ActionContext, ActionHandler, ActionReply } from "../action";
import { bodyKeysOf, sendAuthorized } from "./auth";
import { secretsTypedInto } from "./key-secrets";
import { requestFor } from "./request";
import { failureInWords, headersInWords, retryAfterMs } from "./response-headers";

const UNRECORDED_HEADERS = new Set(["set-cookie", "date", "connection", "keep-alive", "transfer-encoding"]);

/**
 * After a 502 or 504, the server behind the gateway may still have done the work. A 302 can mean success or failure.
 */
const INCONCLUSIVE = [302, 502, 504];

const BUSY = [429, 503];
const MAX_RETRIES = 3;
/** After a wait, the tool's timeout must still have this much left, plus the duration of the last attempt. */
const SPARE_MS = 250;

export const handleHttpAction: ActionHandler<"http"> = async (action, input, context) => {
  const { effect, tool } = context;
  const { response, url } = await sendWithRetries(() => sendRequest(action, input, context), context);
  const status = response.statusCode;
  const body = await readText(response, url);
  const headerNote = headersInWords(response.headers, url, tool);
  if (status < 300 && !body.isError) return { ...body, headers: headerNote };
  if (status < 300) return effect === "read" ? body : { text: `The call succeeded. ${body.text}`, headers: headerNote };

  const heading = failureInWords(status, response.headers);
  if (effect !== "read" && response.accepted)
    return { text: `The call succeeded. The page that it led to could not be read: ${heading}` };
  return { ...body, isError: true, heading, unanswered: effect === "change" && INCONCLUSIVE.includes(status) };
};

type Sent = { response: Incoming; url: URL };

/** Retries a read after the server's Retry-After, if the wait fits within the tool's timeout. */
async function sendWithRetries(send: () => Promise<Sent>, { tool, effect, signal }: ActionContext): Promise<Sent> {
  const deadline = performance.now() + (tool.timeoutMs ?? DEFAULTS.toolTimeoutMs) - SPARE_MS;
  for (let retries = 0; ; retries++) {
    const sentAt = performance.now();
    const sent = await send();
    const { statusCode, headers, body } = sent.response;
    if (effect !== "read" || !BUSY.includes(statusCode) || retries === MAX_RETRIES) return sent;
    const waitMs = retryAfterMs(headers);
    const now = performance.now();
    if (waitMs === undefined || now + waitMs + (now - sentAt) > deadline) return sent;
    await body.dump();
    await sleep(waitMs, undefined, { signal });
  }
}

async function sendRequest(action: ActionOf<"http">, input: JsonObject, context: ActionContext): Promise<Sent> {
  const { effect, signal, exchange } = context;
  const connection = context.connection();
  context.secrets.push(...secretsTypedInto(context.tool, action));
  const request = beforeSending(() =>
    requestFor(action, input, {
      baseUrl: connection.baseUrl,
      bound: Object.keys(context.tool.bindings ?? {}),
      keys: bodyKeysOf(connection),
    }),
  );
  if (effect !== "read") request.headers["idempotency-key"] ??= context.idempotencyKey;

  const response = await sendAuthorized(
    { ...request, signal, once: effect !== "read" },
    connection,
    ({ method, url, headers, body }, secrets) => {
      context.secrets.push(...secrets);
      exchange.request = { method, url: url.href, headers, body };
    },
  );
  const status = response.statusCode;
  const headers = Object.entries(response.headers).filter(([name]) => !UNRECORDED_HEADERS.has(name));
  exchange.response = { status, headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])) };
  return { response, url: response.url ?? request.url };
}

async function readText({ body, headers }: Incoming, url: URL): Promise<ActionReply> {
  const bytes = await readBytes(body, LIMITS.responseBytes);
  if (!bytes)
    return {
      isError: true,
      text: `The response is larger than ${LIMITS.responseBytes / 2 ** 20} MB, so it was not read.`,
    };
  const type = String(headers["content-type"] ?? "");
  if (bytes.length > 0 && !isTextType(type))
    return { text: `The response is ${bytes.length} bytes of ${type}, which is not text.` };
  try {
    const text = decodeText(await decompressed(bytes, headers["content-encoding"], LIMITS.responseBytes), type);
    return { text, pageUrl: isWebPage(text, type) ? url.origin + url.pathname : undefined };
  } catch (error) {
    return { isError: true, text: `The response, of type ${type}, could not be read: ${messageOf(error)}.` };
  }
}

/** Many servers call everything text/html, also JSON and plain text, which converting would damage. */
function isWebPage(text: string, contentType: string): boolean {
  if (contentType === "") return /^\s*<(!doctype html|html)/i.test(text);
  return /html/i.test(contentType) && !/^\s*[[{"]/.test(text) && /<(!doctype|html|br|p)\b|<\/[a-z]/i.test(text);
}
