import { Refusal } from "../core/refusal";
import { allows } from "../core/roles";
import { type Handler, serveRouter } from "../http/serve-router";
import type { Context, Meta, Services } from "./operation";
import { router } from "./router";

export const API_PREFIX = "/api/v1";

export const apiHandler = (services: Services): Handler =>
  serveRouter(API_PREFIX, router, async (request, operation, response): Promise<Context> => {
    const principal = await services.access.principalOf(request);
    if (!principal)
      throw new Refusal("unauthorized", "Sign in, or send a valid API key as `Authorization: Bearer KEY`.");
    const needed = (operation?.["~orpc"].meta as Meta | undefined)?.role;
    if (needed && !allows(principal.role, needed)) throw new Refusal("forbidden", `This needs the ${needed} role.`);
    return {
      ...services,
      principal,
      disconnected() {
        const controller = new AbortController();
        response.once("close", () => controller.abort());
        return controller.signal;
      },
    };
  });
