import { errorForCaller } from "../answer-text";

/** Clients retry 409, 429 and 5xx automatically, but not this status. Retrying a failed run could repeat a change. */
const FAILED_DEPENDENCY = 424;

export class RunFailedError extends Error {}

const TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  429: "rate_limit_error",
};

/** Converts anything thrown to OpenAI's error format. */
export function openAiError(thrown: unknown) {
  const { status, code, message } =
    thrown instanceof RunFailedError
      ? { status: FAILED_DEPENDENCY, code: "run_failed", message: thrown.message }
      : errorForCaller(thrown);
  const type = TYPES[status] ?? (status < FAILED_DEPENDENCY ? "invalid_request_error" : "server_error");
  return {
    status,
    /** These two errors occur before a run starts, so a retry is safe. */
    mayRetry: code === "too_many_requests" || code === "unavailable",
    body: { error: { message, type, param: null, code } },
  };
}
