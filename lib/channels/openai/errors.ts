import { errorForCaller } from "../reply-text";

/** No client retries this status by itself, as they do 409, 429 and 5xx. A second run could repeat a change. */
const FAILED_DEPENDENCY = 424;

export class RunFailure extends Error {}

const TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  429: "rate_limit_error",
};

/** Whatever was thrown, as OpenAI would report it. */
export function openAiError(thrown: unknown) {
  const { status, code, message } =
    thrown instanceof RunFailure
      ? { status: FAILED_DEPENDENCY, code: "run_failed", message: thrown.message }
      : errorForCaller(thrown);
  const type = TYPES[status] ?? (status < FAILED_DEPENDENCY ? "invalid_request_error" : "server_error");
  return {
    status,
    /** These two are refused before anything starts. */
    mayRetry: code === "too_many_requests" || code === "unavailable",
    body: { error: { message, type, param: null, code } },
  };
}
