import { admitRequest } from "../access/request-context";
import { type Handler, serveRouter } from "../platform/http/serve-router";
import type { Meta, Services } from "./operation";
import { router } from "./router";

export const API_PREFIX = "/api/v1";

/** Checks the role early, so that a forbidden request's body is never read. The operation then does the full check. */
export const apiHandler = (services: Services): Handler =>
  serveRouter(API_PREFIX, router, (request, operation, response) =>
    admitRequest(services, (operation?.["~orpc"].meta as Meta | undefined)?.role ?? "visitor", request, response),
  );
