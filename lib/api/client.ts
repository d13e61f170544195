import { createORPCClient } from "@orpc/client";
import type { InferRouterInputs, InferRouterOutputs, RouterClient } from "@orpc/server";
import { createParser } from "eventsource-parser";
import { type ErrorCode, ReinsError } from "../core/errors";
import { IN_WORDS_HEADER } from "../core/invalid-input";
import { parseJson, stringifyJson, tryParseJson } from "../core/json/json";
import routes from "../generated/routes.json";
import type { Router } from "./router";

export type Inputs = InferRouterInputs<Router>;
export type Outputs = InferRouterOutputs<Router>;

/** Replaces the browser's own message for a failed request, such as "Failed to fetch". */
export const noAnswer = () =>
  Promise.reject(
    new ReinsError("unavailable", "Reins did not answer. Check the connection, and that the server is running."),
  );

async function* eventsOf(body: NonNullable<Response["body"]>): AsyncGenerator<unknown> {
  const arrived: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => arrived.push(data) });
  // Safari cannot iterate over a stream.
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (;;) {
      const { done, value } = await reader.read().catch(noAnswer);
      if (done) return;
      parser.feed(value);
      for (const data of arrived.splice(0)) yield parseJson(data);
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/** A typed client of the public REST API. It rejects with the server's ReinsError. An event stream is an async iterator. */
export function createClient(
  baseUrl: string,
  key?: string,
  headers?: () => Record<string, string>,
): RouterClient<Router> {
  return createORPCClient({
    async call(name, input, { signal }) {
      const [method, template = ""] = routes[name.join(".") as keyof typeof routes].split(" ");
      const fields: Record<string, unknown> = { ...(input as object) };
      const path = template.replace(/\{(\w+)\}/g, (_, field) => {
        const value = encodeURIComponent(String(fields[field]));
        fields[field] = undefined;
        return value;
      });
      const inQuery = method === "GET" || method === "DELETE";
      const given = Object.entries(fields).filter(([, value]) => inQuery && value !== undefined);
      const query = new URLSearchParams(given.map(([field, value]) => [field, String(value)]));
      const response = await fetch(`${baseUrl}${path}${given.length > 0 ? `?${query}` : ""}`, {
        method,
        signal,
        headers: {
          [IN_WORDS_HEADER]: "1",
          ...headers?.(),
          ...(key && { authorization: `Bearer ${key}` }),
          ...(!inQuery && { "content-type": "application/json" }),
        },
        body: inQuery ? undefined : stringifyJson(fields),
      }).catch(noAnswer);

      if (response.body && response.headers.get("content-type") === "text/event-stream") return eventsOf(response.body);
      const text = await response.text().catch(noAnswer);
      if (response.ok) return parseJson(text);
      const { error } = (tryParseJson(text) ?? {}) as { error?: { code: ErrorCode; message: string } };
      throw new ReinsError(error?.code ?? "unavailable", error?.message ?? `The server answered ${response.status}.`);
    },
  });
}
