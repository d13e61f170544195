import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { contextOf } from "../../api/handler";
import type { Context, Services } from "../../api/operation";
import { publishedAgents } from "../../building/publishing/versions";
import { LIMITS } from "../../core/limits";
import { uniqueName } from "../../core/text/unique-name";
import { wireNameOf } from "../../engine/prompt/tools/names";
import type { Handler } from "../../platform/http/serve-router";
import { askAgent, askInput, getOutcome, OUTCOME_TOOL, outcomeInput, outcomeOutput, resultOf } from "./tools";

const BODY = { maxRequestBodySize: LIMITS.requestBytes };

async function serverFor(context: Context): Promise<McpServer> {
  const server = new McpServer({ name: "Reins", version: "1" }, { capabilities: { tools: { listChanged: false } } });
  // The library keeps tools in a plain object, where a name such as "constructor" counts as taken.
  const taken = new Set([OUTCOME_TOOL, ...Object.getOwnPropertyNames(Object.prototype)]);
  for (const { name: agent, spec } of await publishedAgents(context, context.principal)) {
    const name = uniqueName(wireNameOf(agent), (candidate) => taken.has(candidate));
    taken.add(name);
    server.registerTool(
      name,
      {
        title: agent,
        description:
          `Sends a message to the agent "${agent}", and returns its answer. ${spec.description ?? ""}`.trim(),
        inputSchema: askInput,
        outputSchema: outcomeOutput,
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
      outputSchema: outcomeOutput,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    (input) => resultOf(context, getOutcome(context, input)),
  );
  return server;
}

/** Offers published agents as MCP tools. Each request gets a server of its own, so any process can answer it. */
export const mcpHandler =
  (services: Services): Handler =>
  async (request, response) => {
    const context = await contextOf(services, "chat", request, response);
    const handler = createMcpHandler(() => serverFor(context), BODY);
    await toNodeHandler(handler, BODY)(request, response);
  };
