import { json, text } from "node:stream/consumers";
import type { Endpoint } from "../../../core/definitions/model";
import { formatIdOf, PROVIDERS } from "../../../core/definitions/providers";
import { isObject, stringifyJson, tryParseJson } from "../../../core/json/json";
import { DEFAULTS, LIMITS } from "../../../core/limits";
import { byteBudget } from "../../../platform/net/read-body";
import { type Incoming, type Outgoing, send } from "../../../platform/net/send";
import { ModelFailure, stalled } from "../failure";
import { failureOfError } from "../provider-errors";

/** The SDKs add headers from the environment, which may hold credentials meant for another provider. */
const PASSED_HEADERS = ["accept", "content-type", "user-agent", "anthropic-version"];

const JSON_HEADERS = { "content-type": "application/json" };

/** For a streamed request. It is serialised here because the SDKs cannot write large integers. */
export const streamOptions = (body: object, signal: AbortSignal) => ({
  body: stringifyJson(body),
  headers: JSON_HEADERS,
  stream: true,
  signal,
});

/** Every setting is given, so that the SDK reads none from the environment. `sdkFetch` adds the real API key. */
export const sdkOptions = (endpoint: Endpoint) => ({
  baseURL: endpoint.baseUrl,
  apiKey: "unused",
  maxRetries: 0,
  logLevel: "off" as const,
  fetch: sdkFetch(endpoint),
});

function keyHeaderOf(endpoint: Endpoint): Record<string, string> {
  const { apiKey, provider } = endpoint;
  if (!apiKey) return {};
  const name = formatIdOf(endpoint) === "messages" ? "x-api-key" : PROVIDERS[provider].keyHeader;
  return name ? { [name]: apiKey } : { authorization: `Bearer ${apiKey}` };
}

/**
 * The `fetch` for the SDKs, so that their requests also go through `send` and its network rules. Every failure is
 * thrown while the body is read, because the SDKs pass those errors on unchanged, but discard some providers' HTTP
 * errors. The body is a plain async iterable: the SDKs only iterate over it, and a web stream would cost more than the
 * rest of a step.
 */
const sdkFetch =
  (endpoint: Endpoint): typeof fetch =>
  async (url, { method = "GET", headers, body, signal } = {}) => {
    const passed = PASSED_HEADERS.map((name) => [name, (headers as Headers).get(name)]).filter(([, value]) => value);
    const chunks = responseTo({
      method,
      url: new URL(String(url)),
      headers: { ...Object.fromEntries(passed), ...keyHeaderOf(endpoint) },
      body: body as string | undefined,
      signal: signal ?? undefined,
      idleTimeoutMs: endpoint.idleTimeoutMs ?? DEFAULTS.modelIdleTimeoutMs,
    });
    const response = { ok: true, status: 200, headers: new Headers(JSON_HEADERS), body: chunks };
    return { ...response, json: () => json(chunks), text: () => text(chunks) } as unknown as Response;
  };

async function* responseTo(request: Outgoing & { idleTimeoutMs: number }): AsyncGenerator<Buffer> {
  try {
    const response = await send(request);
    const { statusCode, headers } = response;
    if (statusCode >= 300) throw failureOfError(await text(limited(response)), statusCode, headers);
    if (headers["content-type"]?.includes("text/event-stream")) yield* limited(response);
    else yield Buffer.from(unstreamed(await text(limited(response)), request));
  } catch (error) {
    const silent = /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test((error as NodeJS.ErrnoException).code ?? "");
    throw silent ? stalled(request.idleTimeoutMs) : error;
  }
}

async function* limited({ body }: Incoming): AsyncGenerator<Buffer> {
  const held: Buffer[] = [];
  const fits = byteBudget(LIMITS.modelStreamBytes);
  for await (const chunk of body) {
    if (!fits(chunk))
      throw new ModelFailure("model_too_long", `The reply went on past ${LIMITS.modelStreamBytes / 2 ** 20} MB.`);
    // Yield only when a line ends. The OpenAI SDK scans an unfinished line again with each chunk, so a long line would
    // stall the server.
    held.push(chunk);
    if (chunk.includes("\n")) yield Buffer.concat(held.splice(0));
  }
  yield Buffer.concat(held);
}

/** Some servers answer in one piece although they were asked to stream, and some put an error inside a 200. */
function unstreamed(body: string, { method, url }: Outgoing): string {
  if (/^data:/m.test(body)) return body;
  const value = tryParseJson(body);
  if (!isObject(value)) {
    const message = `${url.origin}${url.pathname} did not answer as a model's API does. Check the address under Models.`;
    throw new ModelFailure("model_not_found", message);
  }
  if (value.error) throw failureOfError(body);
  return method === "GET" ? body : `data: ${stringifyJson(value)}\n\n`;
}
