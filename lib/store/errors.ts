import { messageOf, ReinsError } from "../core/errors";

export const isDiskFull = (error: unknown): boolean =>
  /SQLITE_FULL|disk is full|ENOSPC|No space left on device/.test(messageOf(error));

export const isUnreachable = (error: unknown): boolean =>
  /reach database server|closed the connection|Connection terminated|terminating connection|connection error|database system is|trying to connect/.test(
    messageOf(error),
  );

/** Whether a write failed because of another writer. That does not mean that the database is unhealthy. */
export const isWriteConflict = (error: unknown): boolean =>
  /constraint|deadlock|No record was found/i.test(messageOf(error));

export const causeOf = (error: unknown): string | undefined =>
  isDiskFull(error)
    ? "the disk is full. Free some space; nothing stored earlier is harmed"
    : (messageOf(error) || String((error as { code?: string }).code)).trim().split("\n").at(-1)?.replace(/\.$/, "");

/** A read or write failed. This does not fail the run, which continues later from what is stored. */
export class StorageError extends ReinsError {}

/** Another writer appended first, so this copy of the log is out of date. */
export class StaleLogError extends StorageError {
  constructor() {
    super("conflict", "The run was changed at the same moment. Try again.");
  }
}

export const storageError = (error: unknown): StorageError =>
  isUnreachable(error)
    ? new StorageError("unavailable", "Reins cannot reach its database. Try again in a moment.")
    : new StorageError("storage_failed", `Reins could not use its database: ${causeOf(error)}.`);

/** For `catch`. */
export const throwStorageError = (error: unknown): Promise<never> =>
  Promise.reject(error instanceof ReinsError ? error : storageError(error));
