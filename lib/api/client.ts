import { createORPCClient } from "@orpc/client";
import type { InferRouterInputs, InferRouterOutputs, RouterClient } from "@orpc/server";
import { parseJson, stringifyJson, tryParseJson } from "../core/json";
import { Refusal, type RefusalCode } from "../core/refusal";
import routes from "../generated/routes.json";
import type { Router } from "./router";

export type Inputs = InferRouterInputs<Router>;
export type Outputs = InferRouterOutputs<Router>;

/** A typed client of the public REST API. It rejects with the server's Refusal. */
export function createClient(baseUrl: string, key?: string): RouterClient<Router> {
  return createORPCClient({
    async call(name, input, { signal }) {
      const [method, template = ""] = routes[name.join(".") as keyof typeof routes].split(" ");
      const rest: Record<string, unknown> = { ...(input as object) };
      const path = template.replace(/\{(\w+)\}/g, (_, field) => {
        const value = encodeURIComponent(String(rest[field]));
        rest[field] = undefined;
        return value;
      });
      const inQuery = method === "GET" || method === "DELETE";
      const given = Object.entries(rest).filter(([, value]) => inQuery && value !== undefined);
      const query = new URLSearchParams(given.map(([field, value]) => [field, String(value)]));
      const response = await fetch(`${baseUrl}${path}${given.length > 0 ? `?${query}` : ""}`, {
        method,
        signal,
        headers: {
          ...(key && { authorization: `Bearer ${key}` }),
          ...(!inQuery && { "content-type": "application/json" }),
        },
        body: inQuery ? undefined : stringifyJson(rest),
      }).catch(() => Promise.reject(new Refusal("unavailable", "Reins did not answer. Is the server running?")));

      const text = await response.text();
      if (response.ok) return parseJson(text);
      const { error } = (tryParseJson(text) ?? {}) as { error?: { code: RefusalCode; message: string } };
      throw new Refusal(error?.code ?? "unavailable", error?.message ?? `The server answered ${response.status}.`);
    },
  });
}
