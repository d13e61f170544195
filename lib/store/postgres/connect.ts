import pg, { type PoolConfig } from "pg";

/** For every connection that Reins opens to its database. */
export const connectionTo = (url: string): PoolConfig => ({
  connectionString: url,
  application_name: "reins",
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
  connectionTimeoutMillis: 20_000,
  // A process that freezes inside a transaction must lose its row locks before another takes over its runs.
  idle_in_transaction_session_timeout: 4000,
});

export function poolOf(url: string, config: PoolConfig): pg.Pool {
  const pool = new pg.Pool({ ...connectionTo(url), idleTimeoutMillis: 60_000, ...config });
  // A lost connection is replaced, and the query that was using it fails by itself. Unheard, it would end the process.
  return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}
