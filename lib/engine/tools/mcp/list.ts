import type { Tool } from "@modelcontextprotocol/client";
import type { Connection } from "../../../core/definitions/connection";
import { ReinsError } from "../../../core/errors";
import { type Secret, scrubber } from "../../../platform/net/scrub";
import { explain } from "./errors";
import { withServer } from "./sessions";

/** Every page of the server's tools, as they are now. */
export async function listMcpTools(connection: Connection, signal: AbortSignal): Promise<Tool[]> {
  const secrets: Secret[] = [];
  try {
    const list = await withServer(connection, secrets, (client) =>
      client.listTools({}, { signal, cacheMode: "bypass" }),
    );
    return list.tools;
  } catch (error) {
    if (error instanceof ReinsError) throw error;
    throw new ReinsError(
      "upstream_failed",
      scrubber(secrets)(`The MCP server did not list its tools: ${explain(error)}`),
    );
  }
}
