import { randomUUID } from "node:crypto";
import pg from "pg";

export const POSTGRES_URL = process.env.REINS_TEST_POSTGRES_URL;
export const SECRET = "the key that the tests' processes share";

export async function query(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

/** An empty database, and the settings that put Reins on it. */
export async function createDatabase(server = POSTGRES_URL) {
  const name = `reins_${randomUUID().replaceAll("-", "")}`;
  await query(server, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(server), { pathname: name }).href;
  return {
    url,
    env: { REINS_DATABASE_URL: url, REINS_SECRET: SECRET },
    drop: () => query(server, `DROP DATABASE ${name} WITH (FORCE)`),
  };
}
