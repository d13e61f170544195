import { join } from "node:path";
import Sqlite from "libsql";
import { query } from "./postgres";

/** Runs SQL directly on a server's database, to set up what no request can, such as an old run. */
export async function runSql({ folder, settings }, statement) {
  if (settings.REINS_DATABASE_URL) return query(settings.REINS_DATABASE_URL, statement);
  const sqlite = new Sqlite(join(folder, "reins.db"));
  sqlite.exec("PRAGMA busy_timeout = 5000");
  const prepared = sqlite.prepare(statement);
  const rows = /^(SELECT|PRAGMA)/.test(statement) ? prepared.all() : prepared.run();
  sqlite.close();
  return rows;
}
