import { unescape as decodeName } from "node:querystring";
import { type ClientConfig, escapeIdentifier } from "pg";
import type { Connection } from "../../../core/definitions/connection";
import { invalid } from "../../../core/errors";
import { forbiddenAddressError } from "../../../platform/net/addresses";

const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|::1)$/;

/** Every setting is given, or the driver would fill it from the server's own PG* variables and ~/.pgpass. */
export function configOf({ baseUrl, auth }: Connection): ClientConfig {
  const { hostname, port: givenPort, pathname, searchParams } = new URL(baseUrl);
  const host = hostname.replace(/^\[|\]$/g, "");
  const forbidden = forbiddenAddressError(host);
  if (forbidden) throw forbidden;
  const { username, password = "" } = auth?.type === "basic" ? auth : { username: "" };
  const user = username || "postgres";
  const port = Number(givenPort || 5432);
  const database = decodeName(pathname.slice(1)) || user;

  // Other clients let these override the address. Ignoring one would run the statement in the wrong place.
  for (const [name, used] of Object.entries({ host, port, dbname: database, user })) {
    const asked = searchParams.get(name);
    if (asked && asked !== String(used))
      throw invalid(
        `The connection's address has ${name}=${asked}, but leads to ${used}. Write it as postgresql://user@host:port/database.`,
      );
  }

  const sslmode = searchParams.get("sslmode") || (LOOPBACK.test(host) ? "disable" : "verify-full");
  return {
    host,
    port,
    database,
    user,
    password: () => password,
    ssl: sslmode !== "disable" && { rejectUnauthorized: sslmode === "verify-full" },
    // The driver treats empty options as missing and reads PGOPTIONS, which a space prevents. Poolers reject even a
    // space, so it is sent only if PGOPTIONS is set.
    options: searchParams.get("options") || (process.env.PGOPTIONS && " "),
  };
}

/** The search path, as the addresses of Go's drivers, JDBC and Prisma give it. */
export function schemaIn({ baseUrl }: Connection): string | undefined {
  const { searchParams } = new URL(baseUrl);
  const schema = searchParams.get("schema");
  return (
    searchParams.get("search_path") ??
    searchParams.get("currentSchema") ??
    (schema ? escapeIdentifier(schema) : undefined)
  );
}
