import { admitRequest, type RequestServices } from "../../access/request-context";
import { ReinsError } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { readJson, sendJson } from "../../platform/http/json-body";
import type { Handler } from "../../platform/http/serve-router";
import { type PublishedAgent, publishedAgents } from "../published-agents";
import { CHANNEL_ROLES } from "../start-turn";
import { openAiError } from "./errors";
import { sendCompletion } from "./reply";
import { readCompletionRequest } from "./request";

const ONE_MODEL = "GET /v1/models/";

const modelOf = ({ name, publishedAt, spec }: PublishedAgent) => ({
  id: name,
  object: "model",
  created: Math.floor(publishedAt.getTime() / 1000),
  owned_by: "reins",
  description: spec.description,
});

/** Serves published agents to OpenAI clients, each as a model with the agent's name. */
export function openAiHandler(services: RequestServices): Handler {
  const serve: Handler = async (request, response, { pathname }) => {
    const context = await admitRequest(services, CHANNEL_ROLES.openai, request, response);
    const route = `${request.method} ${pathname}`;
    if (route === "POST /v1/chat/completions")
      return sendCompletion(context, readCompletionRequest(await readJson(request, LIMITS.requestBytes)), response);
    if (route === "GET /v1/models")
      return sendJson(response, {
        object: "list",
        data: (await publishedAgents(context, "openai")).map(modelOf),
      });
    if (!route.startsWith(ONE_MODEL))
      throw new ReinsError("not_found", `There is no ${route}. Reins serves /v1/chat/completions and /v1/models.`);
    const name = decodeURIComponent(route.slice(ONE_MODEL.length)).normalize();
    const [agent] = await publishedAgents(context, "openai", name);
    if (!agent) throw new ReinsError("not_found", `${name} is not published.`);
    sendJson(response, modelOf(agent));
  };
  return (request, response, url) =>
    serve(request, response, url).catch((thrown) => {
      if (response.headersSent) throw thrown;
      const { status, mayRetry, body } = openAiError(thrown);
      sendJson(response.setHeader("x-should-retry", String(mayRetry)), body, status);
    });
}
