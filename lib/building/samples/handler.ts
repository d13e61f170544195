import type { IncomingMessage } from "node:http";
import { ReinsError } from "../../core/errors";
import { sendJson } from "../../platform/http/json-body";
import { openApiOf } from "../../platform/http/openapi";
import { type Handler, serveRouter } from "../../platform/http/serve-router";
import type { Database } from "../../store/database";
import type { Catalog } from "../../store/definitions/catalog";
import { isSameSecret } from "../../store/vault";
import { office } from "./api/office";
import { shop } from "./api/shop";
import { API_PATH, MODEL_PATH } from "./definitions";
import { completeChat } from "./demo-model/chat";

const sampleApi = { ...office, ...shop };

/**
 * Serves the sample API and the demo model. They are ordinary HTTP services with a token, and Reins calls them like any
 * other.
 */
export function samplesHandler(db: Database, catalog: Catalog, token: string): Handler {
  function checkToken({ headers }: IncomingMessage): void {
    if (!isSameSecret(headers.authorization ?? "", `Bearer ${token}`)) {
      throw new ReinsError(
        "unauthorized",
        "The samples need their own token, which the sample connection and model hold.",
      );
    }
  }
  const api = serveRouter(API_PATH, sampleApi, async () => ({ db }));

  return async (request, response, url) => {
    if (url.pathname === `${API_PATH}/openapi.json`)
      return sendJson(response, await openApiOf(sampleApi, "Sample API", API_PATH));
    checkToken(request);
    if (url.pathname === `${MODEL_PATH}/models`)
      return sendJson(response, { object: "list", data: [{ id: "demo", object: "model" }] });
    if (url.pathname === `${MODEL_PATH}/chat/completions`) return completeChat(catalog, request, response);
    return api(request, response, url);
  };
}
