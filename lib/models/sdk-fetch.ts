import { send } from "../net/send";
import { failureOfStatus } from "./failure";

/**
 * The `fetch` that SDKs are given, so that they too leave by the one way out. They only iterate over a streamed body,
 * so it stays a Node stream: converting it to a web stream would cost more than the rest of a step.
 */
export const sdkFetch =
  (idleTimeoutMs: number): typeof fetch =>
  async (url, { method = "GET", headers, body, signal } = {}) => {
    const response = await send({
      method,
      url: new URL(String(url)),
      headers: Object.fromEntries(headers as Headers),
      body: body as string | undefined,
      signal: signal ?? undefined,
      idleTimeoutMs,
    });
    // Thrown here because the SDKs discard the error bodies of some providers.
    if (response.statusCode >= 300) throw failureOfStatus(response.statusCode, await response.body.text());
    return {
      ok: true,
      status: response.statusCode,
      headers: new Headers({ "content-type": String(response.headers["content-type"]) }),
      body: response.body,
      json: () => response.body.json(),
      text: () => response.body.text(),
    } as unknown as Response;
  };
