import type { ServerResponse } from "node:http";
import { internalError, invalid, messageOf, ReinsError } from "../core/errors";
import { sendJson } from "../platform/http/json-body";
import { logger } from "../platform/logger";
import { isDiskFull, isUnreachable, storageError } from "../store/errors";

/** Turns the database errors that a caller can act on into ReinsErrors. */
function explainDatabaseError(error: unknown): unknown {
  if (isDiskFull(error) || isUnreachable(error)) return storageError(error);
  return /invalid byte sequence/.test(messageOf(error))
    ? invalid("The request holds a NUL character where none can be.")
    : error;
}

/** Answers a failed request. An unexpected error is logged, and the caller gets none of its details. */
export function sendError(response: ServerResponse, thrown: unknown): void {
  // The client went away, and its work was dropped for that reason.
  if (response.destroyed && thrown instanceof Error && thrown.name === "AbortError") return;
  const error = thrown instanceof ReinsError ? thrown : explainDatabaseError(thrown);
  if (!(error instanceof ReinsError)) logger.error(error, "A request met an unexpected error");
  if (response.headersSent) return void response.destroy();
  const { code, message, status } = error instanceof ReinsError ? error : internalError();
  sendJson(response, { error: { code, message } }, status);
}
