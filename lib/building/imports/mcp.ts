import { createHash } from "node:crypto";
import type { ToolAnnotations } from "@modelcontextprotocol/client";
import type { Connection } from "../../core/definitions/connection";
import type { Effect } from "../../core/definitions/tool";
import { type JsonObject, stringifyJson } from "../../core/json/json";
import { inThread } from "../../platform/threads/pool";
import { descriptionFrom, type ImportContents, type ToolCandidate, toolNameFrom } from "./candidate";

const effectFrom = ({ readOnlyHint, idempotentHint }: ToolAnnotations = {}): Effect =>
  readOnlyHint ? "read" : idempotentHint ? "repeatable" : "change";

/** The server's tools as they are now. `digest` changes whenever any of them does. */
export async function readMcp(
  connection: Connection,
  signal: AbortSignal,
): Promise<ImportContents & { digest: string }> {
  const { listMcpTools } = await import("../../engine/tools/mcp/list");
  const listed = new Map((await listMcpTools(connection, signal)).map((tool) => [tool.name, tool]));
  const offers = [...listed.values()].map(
    ({ name, title, description, inputSchema, annotations }): ToolCandidate => ({
      operation: name,
      name: toolNameFrom(name),
      tool: {
        description: descriptionFrom(description ?? title ?? name),
        tags: [],
        inputSchema: inputSchema as JsonObject,
        action: { kind: "mcp", connection: "", tool: name },
        effect: connection.trustHints ? effectFrom(annotations) : "change",
      },
    }),
  );
  const reading = await inThread(
    "checkCandidates",
    { reading: { title: "", offers, skipped: [] } },
    { timeoutMs: 120_000 },
  );
  const contents = offers.map((offer) => stringifyJson(offer)).sort();
  return { ...reading, digest: createHash("sha256").update(contents.join()).digest("hex") };
}
