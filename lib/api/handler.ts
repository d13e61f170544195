import type { IncomingMessage, ServerResponse } from "node:http";
import type { Rank } from "../core/roles";
import { type Handler, serveRouter } from "../http/serve-router";
import type { Context, Meta, Services } from "./operation";
import { router } from "./router";

export const API_PREFIX = "/api/v1";

/** Admits a request that has at least that rank, or refuses it. */
export const contextOf = async (
  services: Services,
  needed: Rank,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Context> => ({
  ...services,
  principal: await services.access.admit(request, needed),
  address: () => services.access.addressOf(request),
  header: (name) => request.headers[name]?.toString(),
  disconnected() {
    if (response.destroyed) return AbortSignal.abort();
    const controller = new AbortController();
    response.once("close", () => controller.abort());
    return controller.signal;
  },
});

export const apiHandler = (services: Services): Handler =>
  serveRouter(API_PREFIX, router, (request, operation, response) =>
    contextOf(services, (operation?.["~orpc"].meta as Meta | undefined)?.role ?? "visitor", request, response),
  );
