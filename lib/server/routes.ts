import type { IncomingMessage, ServerResponse } from "node:http";
import { authorize } from "../access/authorize";
import { API_PREFIX, apiHandler } from "../api/handler";
import type { Services } from "../api/operation";
import { router } from "../api/router";
import { SAMPLES_PREFIX } from "../building/samples/definitions";
import { invalid, ReinsError } from "../core/errors";
import type { Telemetry } from "../engine/telemetry/telemetry";
import { readText, sendJson } from "../platform/http/json-body";
import type { Handler } from "../platform/http/serve-router";
import { inProject } from "../store/stores";
import { pagesHandler } from "./pages";
import { sendError } from "./send-error";

const SIGN_IN_BYTES = 2 ** 20;

/** Sent with every response. Pages replace the content policy with their own. */
const SECURITY_HEADERS = new Map([
  ["content-security-policy", "default-src 'none'; frame-ancestors 'none'"],
  ["x-content-type-options", "nosniff"],
  ["x-frame-options", "DENY"],
  ["referrer-policy", "same-origin"],
  ["cross-origin-opener-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
]);

function isWellEncoded(path: string): boolean {
  try {
    return Boolean(decodeURIComponent(path));
  } catch {
    return false;
  }
}

const health: Handler = async (_, response) => sendJson(response, { status: "ok" });

/** Loads a handler at its first request, so that a server never loads the code of channels that nobody uses. */
function onFirstUse(load: () => Promise<Handler>): Handler {
  let handler: Promise<Handler> | undefined;
  return async (...request) => {
    handler ??= load();
    return (await handler)(...request);
  };
}

/** Chooses the handler for each request. Every route that needs no credentials is listed here, or in pages.ts. */
export function createRoutes(
  services: Services,
  telemetry: Telemetry,
  kind: "server" | "worker",
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const signIn: Handler = async (request, response) => {
    const body = request.method === "POST" ? await readText(request, SIGN_IN_BYTES) : undefined;
    await (await services.access.sessions()).handle(request, services.access.addressOf(request), body, response);
  };
  const publicRoutes: Record<string, Handler> = {
    "GET /api/auth/link": signIn,
    "GET /api/auth/methods": signIn,
    "GET /api/auth/sso/start": signIn,
    "GET /api/auth/sso/callback": signIn,
    "POST /api/auth/sign-in/email": signIn,
    "POST /api/auth/sign-out": signIn,
    "POST /api/auth/invitation": signIn,
    "POST /api/auth/join": signIn,
    async [`GET ${API_PREFIX}/openapi.json`](_, response) {
      const { openApiOf } = await import("../platform/http/openapi");
      sendJson(response, await openApiOf(router, "Reins", API_PREFIX));
    },
  };
  const api = apiHandler(services);
  const pages = pagesHandler(services);
  const openAi = onFirstUse(async () => (await import("../channels/openai/handler")).openAiHandler(services));
  const mcp = onFirstUse(async () => (await import("../channels/mcp/handler")).mcpHandler(services));
  // Needs no credentials, because each webhook's address holds a secret.
  const webhooks = onFirstUse(async () => (await import("../channels/triggers/webhooks")).webhookHandler(services));
  const metrics: Handler = async (request, response) => {
    const principal = await services.access.authenticate(request);
    await authorize({ ...inProject(services, principal.projectId), principal }, "operator", "project");
    const seesAll = principal.role === "admin" && !principal.limitedToProject;
    await telemetry.sendMetrics(response, seesAll ? undefined : principal.projectId);
  };

  const readsDefinitions = [api, openAi, mcp, webhooks];

  function handlerFor(method: string | undefined, path: string): Handler {
    if (method === "GET" && path === "/api/health") return health;
    if (path === "/metrics") return metrics;
    if (path.startsWith(`${SAMPLES_PREFIX}/`)) return services.samples.handle;
    if (kind === "worker")
      throw new ReinsError("not_found", "This is a worker. The pages and the API are on `reins serve`.");
    const open = publicRoutes[`${method} ${path}`];
    if (open) return open;
    if (path.startsWith(`${API_PREFIX}/`)) return api;
    if (path.startsWith("/v1/")) return openAi;
    if (path === "/mcp") return mcp;
    if (path.startsWith("/hooks/")) return webhooks;
    if (path.startsWith("/api/") || (method !== "GET" && method !== "HEAD"))
      throw new ReinsError("not_found", `There is no ${method} ${path}.`);
    return pages;
  }

  return async (request, response) => {
    telemetry.observe(request, response);
    response.setHeaders(SECURITY_HEADERS);
    try {
      const url = new URL(`http://reins${request.url?.startsWith("/") ? request.url : "/"}`);
      if (!isWellEncoded(url.pathname)) throw invalid("The address has a % that encodes no character.");
      const handler = handlerFor(request.method, url.pathname);
      if (readsDefinitions.includes(handler)) await services.definitions.refresh();
      await handler(request, response, url);
    } catch (error) {
      sendError(response, error);
    }
  };
}
