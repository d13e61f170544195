import { pathToFileURL } from "node:url";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { PrismaClient } from "../../generated/prisma/client";
import { type Database, TRANSACTIONS } from "../database";
import { migrate } from "./migrate";

type Client = ReturnType<PrismaLibSql["createClient"]>;

/** The stock adapter opens a connection per transaction and never closes it. It already runs them one at a time. */
class OneConnection extends PrismaLibSql {
  override createClient(config: Parameters<PrismaLibSql["createClient"]>[0]): Client {
    const client = super.createClient(config);
    const transaction = {
      execute: client.execute.bind(client),
      commit: () =>
        client.execute("COMMIT").catch(async (error) => {
          await transaction.rollback();
          throw error;
        }),
      // SQLite has rolled back by itself after some failures, a full disk among them.
      rollback: () => client.execute("ROLLBACK").catch(() => {}),
    };
    return Object.assign(client, { transaction: () => client.execute("BEGIN IMMEDIATE").then(() => transaction) });
  }
}

export async function openSqlite(file: string): Promise<Database> {
  await migrate(file);
  const db = new PrismaClient({
    adapter: new OneConnection({ url: pathToFileURL(file).href }),
    transactionOptions: TRANSACTIONS,
  });
  for (const pragma of ["synchronous = FULL", "foreign_keys = ON", "busy_timeout = 5000"]) {
    await db.$queryRawUnsafe(`PRAGMA ${pragma}`);
  }
  return Object.assign(db, { shared: false });
}
