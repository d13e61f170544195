import { Socket } from "node:net";
import pLimit, { type LimitFunction } from "p-limit";
import { Client } from "pg";
import type { Connection } from "../../../core/definitions/connection";
import { beforeSending, messageOf, NotSentError } from "../../../core/errors";
import { SOURCE_LIMITS } from "../../../core/limits";
import { guardedLookup } from "../../../platform/net/addresses";
import { configOf } from "./address";

const CONNECT_TIMEOUT_MS = 10_000;

const queues = new Map<string, LimitFunction>();

/** The driver has no option for `lookup`, so the socket supplies it. */
class GuardedSocket extends Socket {
  override connect(...[port, host]: unknown[]): this {
    return super.connect({ port: Number(port), host: String(host), lookup: guardedLookup });
  }
}

function explain(error: NodeJS.ErrnoException): string {
  const message = messageOf(error);
  if (error.code === "ECONNREFUSED") return "the connection was refused. Is the server running?";
  if (/support SSL/.test(message))
    return "it has no TLS. To connect unencrypted, end the address with ?sslmode=disable";
  if (/certificate/.test(message)) return `${message}. To accept it unchecked, end the address with ?sslmode=require`;
  return message;
}

/** Each call has a session of its own, so that no setting, lock or open transaction outlives it. */
export function inSession<Value>(
  connection: Connection,
  signal: AbortSignal,
  work: (client: Client) => Promise<Value>,
): Promise<Value> {
  const queue = queues.get(connection.baseUrl) ?? pLimit(SOURCE_LIMITS.databaseSessions);
  queues.set(connection.baseUrl, queue);
  return queue(async () => {
    signal.throwIfAborted();
    const client = new Client({
      ...beforeSending(() => configOf(connection)),
      application_name: "Reins",
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      stream: () => new GuardedSocket(),
    });
    // The query in flight reports the same error.
    client.on("error", () => {});
    const end = () => void client.end();
    signal.addEventListener("abort", end);
    try {
      await client.connect().catch((error) => {
        throw new NotSentError("upstream_failed", `Could not connect to the database: ${explain(error)}`);
      });
      return await work(client);
    } finally {
      signal.removeEventListener("abort", end);
      end();
    }
  });
}

export const probeDatabase = (connection: Connection, signal: AbortSignal): Promise<string> =>
  inSession(connection, signal, async (client) => {
    const { rows } = await client.query("SELECT current_user AS name, current_setting('server_version') AS version");
    return `Connected to PostgreSQL ${rows[0].version.split(" ")[0]} as ${rows[0].name}.`;
  });
