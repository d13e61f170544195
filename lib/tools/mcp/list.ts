import type { Tool } from "@modelcontextprotocol/client";
import type { Connection } from "../../core/definitions/connection";
import { Refusal } from "../../core/refusal";
import { type Secret, scrubber } from "../../net/scrub";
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
    if (error instanceof Refusal) throw error;
    throw new Refusal("upstream_failed", scrubber(secrets)(`The MCP server did not list its tools: ${explain(error)}`));
  }
}
