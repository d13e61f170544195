import { type CallToolResult, ProtocolError, SdkHttpError, type Tool } from "@modelcontextprotocol/client";
import { NotSentError } from "../../../core/errors";
import { sameJson, stringifyJson, tryParseJson } from "../../../core/json/json";
import { DEFAULTS } from "../../../core/limits";
import { rounded } from "../../../platform/schema/compile";
import type { ActionHandler } from "../action";
import { explain, isRefused } from "./errors";
import { withServer } from "./sessions";

function textOfPart(part: CallToolResult["content"][number]): string {
  if (part.type === "text") return part.text;
  if (part.type === "resource_link")
    return `[Link: ${[part.name, part.uri, part.description].filter(Boolean).join(", ")}]`;
  if (part.type !== "resource") return `[An ${part.type} of type ${part.mimeType}, which cannot be shown as text]`;
  return "text" in part.resource ? part.resource.text : `[The file ${part.resource.uri}, which is not text]`;
}

/** Servers are only advised to repeat structured content as text. Some send a summary, and some nothing. */
function textOf({ content = [], structuredContent }: CallToolResult): string {
  const parts = content.map(textOfPart);
  // Frameworks wrap a plain value as { result }.
  const repeats = (part: string) =>
    [part, tryParseJson(part)].some(
      (said) => sameJson(said, structuredContent) || sameJson({ result: said }, structuredContent),
    );
  if (structuredContent !== undefined && !parts.some(repeats)) parts.push(stringifyJson(structuredContent));
  return parts.join("\n");
}

export const handleMcpAction: ActionHandler<"mcp"> = async ({ tool: name }, input, context) => {
  const { tool, effect, signal, secrets, exchange } = context;
  if (!sameJson(input, rounded(input)))
    throw new NotSentError("invalid_input", "MCP cannot carry a whole number this large exactly, so it was not sent.");
  const connection = context.connection();
  const call = { name, arguments: input };
  exchange.request = { method: "MCP", url: connection.baseUrl, headers: {}, body: stringifyJson(call) };
  try {
    const result = await withServer(connection, secrets, (client) =>
      client.callTool(call, {
        signal,
        timeout: tool.timeoutMs ?? DEFAULTS.toolTimeoutMs,
        // The output schema is left out. With it, the SDK could report a call that took effect as failed.
        toolDefinition: { name, inputSchema: tool.inputSchema as Tool["inputSchema"] },
      }),
    );
    return { text: textOf(result), isError: result.isError };
  } catch (error) {
    if (isRefused(error)) return { isError: true, text: `The MCP server refused the call: ${explain(error)}` };
    if (!(error instanceof ProtocolError || error instanceof SdkHttpError)) throw error;
    const text = `The MCP server failed during the call: ${explain(error)}`;
    if (effect === "change") throw new Error(text);
    return { isError: true, text };
  }
};
