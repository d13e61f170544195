import { createHash } from "node:crypto";
import type { ToolAnnotations } from "@modelcontextprotocol/client";
import type { Connection } from "../../core/definitions/connection";
import type { Effect } from "../../core/definitions/tool";
import { type JsonObject, stringifyJson } from "../../core/json/json";
import { inThread } from "../../platform/threads/pool";
import { descriptionFrom, type ImportContents, type ToolCandidate, toolNameFrom } from "./candidate";

const effectFrom = ({ readOnlyHint, idempotentHint }: ToolAnnotations = {}): Effect =>
  readOnlyHint ? "read" : idempotentHint ? "repeatable" : "change";

/** Lists the server's current tools. `digest` changes whenever one of them changes. */
export async function readMcp(
  connection: Connection,
  signal: AbortSignal,
): Promise<ImportContents & { digest: string }> {
  const { listMcpTools } = await import("../../engine/tools/mcp/list");
  const listed = new Map((await listMcpTools(connection, signal)).map((tool) => [tool.name, tool]));
  const candidates = [...listed.values()].map(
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
  const contents = await inThread(
    "checkCandidates",
    { contents: { title: "", candidates, skipped: [] } },
    { timeoutMs: 120_000 },
  );
  const texts = candidates.map((candidate) => stringifyJson(candidate)).sort();
  return { ...contents, digest: createHash("sha256").update(texts.join()).digest("hex") };
}
