import type { IncomingMessage, ServerResponse } from "node:http";
import { allows, type Principal, type Rank } from "../core/roles";
import { type Handler, serveRouter } from "../platform/http/serve-router";
import type { Context, Meta, Services } from "./operation";
import { router } from "./router";

export const API_PREFIX = "/api/v1";

function admit({ access, catalog }: Services, needed: Rank, request: IncomingMessage, response: ServerResponse) {
  const allowed = ({ role, agentId }: Principal) =>
    allows(role, needed) && (!agentId || catalog.withId("agent", agentId) !== undefined);
  return access.open.hold(response, () => access.admit(request, needed), allowed);
}

/** Admits a request for as long as it has at least that rank, or refuses it. */
export const contextOf = async (
  services: Services,
  needed: Rank,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Context> => ({
  ...services,
  principal: await admit(services, needed, request, response),
  accessEnded: () => services.access.ended(response),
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
