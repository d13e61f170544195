import pg, { type PoolConfig } from "pg";

/** Advisory locks. Any numbers, so long as no other program on the database locks the same. */
export const LOCKS = {
  migrating: 7_265_696_073,
  /** Every server and worker shares it, so whoever gets it alone knows that none is running. */
  running: 7_265_696_074,
};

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
