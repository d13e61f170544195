import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { admitRequest, type RequestContext, type RequestServices } from "../../access/request-context";
import { LIMITS } from "../../core/limits";
import { uniqueName } from "../../core/text/unique-name";
import { wireNameOf } from "../../engine/prompt/tools/names";
import type { Handler } from "../../platform/http/serve-router";
import { publishedAgents } from "../published-agents";
import { CHANNEL_ROLES } from "../start-turn";
import { askAgent, askInput, getOutcome, OUTCOME_TOOL, outcomeInput, resultOf, runOutput } from "./tools";

const BODY = { maxRequestBodySize: LIMITS.requestBytes };

async function serverFor(context: RequestContext): Promise<McpServer> {
  const server = new McpServer({ name: "Reins", version: "1" }, { capabilities: { tools: { listChanged: false } } });
  // The library keeps tools in a plain object, where a name such as "constructor" counts as taken.
  const taken = new Set([OUTCOME_TOOL, ...Object.getOwnPropertyNames(Object.prototype)]);
  for (const { name: agent, spec } of await publishedAgents(context, "mcp")) {
    const name = uniqueName(wireNameOf(agent), (candidate) => taken.has(candidate));
    taken.add(name);
    server.registerTool(
      name,
      {
        title: agent,
        description:
          `Sends a message to the agent "${agent}", and returns its answer. ${spec.description ?? ""}`.trim(),
        inputSchema: askInput,
        outputSchema: runOutput,
      },
      (input) => resultOf(context, askAgent(context, agent, input)),
    );
  }
  server.registerTool(
    OUTCOME_TOOL,
    {
      title: "Get the outcome of a run",
      description: "Returns how a run stands that was waiting for a person or still working. It starts nothing.",
      inputSchema: outcomeInput,
      outputSchema: runOutput,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    (input) => resultOf(context, getOutcome(context, input)),
  );
  return server;
}

/** Serves published agents as MCP tools. Each request gets a new MCP server, so that any process can answer it. */
export const mcpHandler =
  (services: RequestServices): Handler =>
  async (request, response) => {
    const context = await admitRequest(services, CHANNEL_ROLES.mcp, request, response);
    const handler = createMcpHandler(() => serverFor(context), BODY);
    await toNodeHandler(handler, BODY)(request, response);
  };
