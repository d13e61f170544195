const STATUS = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  edited_elsewhere: 409,
  in_use: 409,
  too_large: 413,
  too_many_requests: 429,
  internal_error: 500,
  upstream_failed: 502,
  unavailable: 503,
  storage_failed: 507,
} as const;

export type ErrorCode = keyof typeof STATUS;

/** An error with a code, and a message that the caller (a person, a program or a model) may see. */
export class ReinsError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }

  get status(): number {
    return STATUS[this.code];
  }
}

/**
 * A call certainly did not take effect, so it is safe to make again. After any other error, a tool call's outcome is
 * unknown. Never throw this once the other side may have acted.
 */
export class NotSentError extends ReinsError {}

/** For the `catch` of work that cannot take effect. Turns a ReinsError into a NotSentError, and rethrows other errors. */
export function throwAsNotSent(error: unknown): never {
  throw error instanceof ReinsError ? new NotSentError(error.code, error.message) : error;
}

/** Runs a synchronous step that prepares a call, so that a ReinsError from the step counts as "not sent". */
export function beforeSending<Value>(prepare: () => Value): Value {
  try {
    return prepare();
  } catch (error) {
    return throwAsNotSent(error);
  }
}

export const invalid = (message: string): ReinsError => new ReinsError("invalid_input", message);

export const messageOf = (error: unknown): string =>
  typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);

export const isNotFound = (error: unknown): boolean => error instanceof ReinsError && error.code === "not_found";

export const isConflict = (error: unknown): boolean => error instanceof ReinsError && error.code === "conflict";

/** The only thing that a caller learns about an unexpected error. */
export const internalError = (): ReinsError =>
  new ReinsError("internal_error", "Something went wrong in Reins. The server's log has the details.");
