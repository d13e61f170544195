import OpenAI from "openai";
import type { Endpoint } from "../core/definitions/model";
import { sdkOptions, streamOptions } from "./sdk-fetch";
import type { EventStream } from "./wire-format";

const clients = new WeakMap<Endpoint, OpenAI>();

function sdkOf(endpoint: Endpoint): OpenAI {
  const client = clients.get(endpoint) ?? new OpenAI(sdkOptions(endpoint));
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
