import { type Database, type Queries, type Statement, writeSetting } from "./database";
import { throwStorageError } from "./errors";

export type LockName = "people" | "totals" | "triggers";

/** Takes a lock until the end of the transaction that holds this statement. The lock is a row that gets updated. */
export const takeLock = (db: Queries, name: LockName): Statement => writeSetting(db, `lock/${name}`, "");

/**
 * Runs `work` in a transaction, after every other holder of the lock in any process. `work` must send all its queries
 * through `transaction`, because SQLite has only one connection.
 */
export const withLock = <Value>(
  db: Database,
  name: LockName,
  work: (transaction: Queries) => Promise<Value>,
): Promise<Value> =>
  db
    .$transaction(async (transaction) => {
      await takeLock(transaction, name);
      return work(transaction);
    })
    .catch(throwStorageError);
