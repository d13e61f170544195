import { STATUS_CODES } from "node:http";
import type { Connection } from "../../core/definitions/connection";
import { messageOf } from "../../core/errors";
import { withDeadline } from "../../platform/net/deadline";
import { sendAuthorized } from "./http/auth";

/**
 * Requests the connection's base address. Few APIs serve anything there, so even a 404 shows that it can be reached.
 */
async function probeHttp(connection: Connection, signal: AbortSignal): Promise<string> {
  const request = { method: "GET", url: new URL(connection.baseUrl), headers: { "user-agent": "Reins" }, signal };
  const { statusCode, body } = await sendAuthorized(request, connection, () => {});
  await body.dump();
  const status = `HTTP ${statusCode} ${STATUS_CODES[statusCode] ?? ""}`.trim();
  if (statusCode === 401 || statusCode === 403)
    throw new Error(`The server answered ${status}. Check the credentials.`);
  if (statusCode >= 500) throw new Error(`The server answered ${status}.`);
  if (statusCode < 300) return `The server answered ${status}.`;
  return `The server is there. Its base address answers ${status}, as many do, so try a tool to check the credentials.`;
}

const TIMEOUT_MS = 15_000;

const PROBES: Record<Connection["kind"], (connection: Connection, signal: AbortSignal) => Promise<string>> = {
  http: probeHttp,
  async mcp(connection, signal) {
    const tools = await (await import("./mcp/list")).listMcpTools(connection, signal);
    return `Connected. The server has ${tools.length} ${tools.length === 1 ? "tool" : "tools"}.`;
  },
  postgres: async (connection, signal) => (await import("./sql/session")).probeDatabase(connection, signal),
};

/** Tries a connection without changing anything behind it. */
export const probe = (connection: Connection, stop: AbortSignal): Promise<{ ok: boolean; message: string }> =>
  withDeadline(TIMEOUT_MS, stop, (signal) => PROBES[connection.kind](connection, signal)).then(
    (message) => ({ ok: true, message }),
    (error) => ({ ok: false, message: messageOf(error).replace(/^it /, "It ") }),
  );
