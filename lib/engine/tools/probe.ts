import type { Connection } from "../../core/definitions/connection";
import { messageOf } from "../../core/errors";
import { withDeadline } from "../../platform/net/deadline";
import { probeHttp } from "./http/probe";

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
