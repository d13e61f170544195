import pg, { type PoolConfig } from "pg";

/** Advisory locks. Any numbers, so long as no other program on the database locks the same. */
export const LOCKS = {
  migrating: 7_265_696_073,
  /** Every server and worker holds a shared lock on this. Getting an exclusive lock proves that none is running. */
  running: 7_265_696_074,
};

/** For every connection that Reins opens to its database. */
export const connectionTo = (url: string): PoolConfig => ({
  connectionString: url,
  application_name: "reins",
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
  connectionTimeoutMillis: 20_000,
});

/** PostgreSQL's settings for a session, by name. */
export type SessionSettings = Record<string, string>;

const SESSION: SessionSettings = {
  // Prisma names this schema in its queries, so migrations and raw queries must find the same one.
  search_path: "public",
  // A process that freezes inside a transaction must lose its row locks before another takes over its runs.
  idle_in_transaction_session_timeout: "4s",
};

export function poolOf(url: string, max: number, settings?: SessionSettings): pg.Pool {
  const statements = Object.entries({ ...SESSION, ...settings }).map(
    ([name, value]) => `SET ${name} = ${pg.escapeLiteral(value)}`,
  );
  const pool = new pg.Pool({
    ...connectionTo(url),
    max,
    idleTimeoutMillis: 60_000,
    // Not as start-up parameters, which PgBouncer refuses and the address's own `options` would replace.
    onConnect: (client) => client.on("error", ignore).query(statements.join("; ")),
  });
  return pool.on("error", ignore);
}

/** An error event without a listener would end the process. The pool replaces the connection, and its query fails anyway. */
function ignore(): void {}
