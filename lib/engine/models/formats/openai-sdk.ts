import OpenAI from "openai";
import { VERSION } from "openai/version";
import type { Endpoint } from "../../../core/definitions/model";
import { sdkOptions, streamOptions } from "./sdk-fetch";
import type { EventStream } from "./wire-format";

const HEADERS = new Headers({
  accept: "application/json",
  "content-type": "application/json",
  "user-agent": `OpenAI/JS ${VERSION}`,
});

/**
 * Skips the SDK's dozen default headers. Building them takes a tenth of a step's time, and `sdkFetch` would drop them.
 */
class Client extends OpenAI {
  override async buildRequest({ method, path, body, signal }: Parameters<OpenAI["buildRequest"]>[0]) {
    const req = { method, headers: HEADERS, body: body as string | undefined, signal };
    return { req, url: this.buildURL(path, null), timeout: this.timeout };
  }
}

const clients = new WeakMap<Endpoint, OpenAI>();

function sdkOf(endpoint: Endpoint): OpenAI {
  const client = clients.get(endpoint) ?? new Client(sdkOptions(endpoint));
  clients.set(endpoint, client);
  return client;
}

export const streamFrom =
  <Event>(path: string) =>
  (endpoint: Endpoint, body: object, signal: AbortSignal): Promise<EventStream<Event>> =>
    sdkOf(endpoint).post(path, streamOptions(body, signal));

export async function modelIds(endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  const { data } = await sdkOf(endpoint).models.list({ signal });
  // Gemini lists its models under a prefix that its documentation leaves out.
  return data.map(({ id }) => (endpoint.provider === "gemini" ? id.replace(/^models\//, "") : id));
}
