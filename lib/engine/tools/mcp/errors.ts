import { ProtocolError, ProtocolErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { messageOf } from "../../../core/errors";
import { isObject, tryParseJson } from "../../../core/json/json";

const HEADER_MISMATCH = -32020;

/**
 * These errors reject the request itself. Any other, such as an internal error, can occur while the tool is running.
 */
const REJECTION_CODES: unknown[] = [
  ProtocolErrorCode.ParseError,
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
  ProtocolErrorCode.MissingRequiredClientCapability,
  ProtocolErrorCode.UnsupportedProtocolVersion,
  ProtocolErrorCode.UrlElicitationRequired,
  HEADER_MISMATCH,
];

/** The official SDK also reports a malformed result as "invalid params". By then the tool has already run. */
const ABOUT_THE_RESULT = /tools\/call result|output validation|output schema/i;

/** Proxies answer these when they stop waiting for the server. */
const TIMEOUT_STATUSES = [408, 499];

function codeInBody({ data }: SdkHttpError): unknown {
  const body = tryParseJson(String(data.text));
  return isObject(body) && isObject(body.error) ? body.error.code : undefined;
}

/** Whether the server certainly did not run the call. */
export function isRefused(error: unknown): boolean {
  if (error instanceof ProtocolError)
    return REJECTION_CODES.includes(error.code) && !ABOUT_THE_RESULT.test(error.message);
  if (!(error instanceof SdkHttpError)) return false;
  const { status } = error;
  // A 302 can mean success or failure.
  if (status === 302 || status >= 500 || TIMEOUT_STATUSES.includes(status)) return false;
  return codeInBody(error) !== ProtocolErrorCode.InternalError;
}

/** The specification uses 404 for an expired session. The reference server answers 400, with a message that says so. */
export const isSessionGone = (error: unknown): boolean =>
  error instanceof SdkHttpError &&
  (error.status === 404 || (error.status === 400 && /session|not initialized/i.test(error.message)));

export function explain(error: unknown): string {
  if (error instanceof SdkHttpError && [401, 403].includes(error.status))
    return `it answered HTTP ${error.status}. Check the connection's credentials.`;
  if (error instanceof SdkHttpError && [404, 405].includes(error.status))
    return `it answered HTTP ${error.status}. Check the address, which often ends in /mcp. The older SSE transport is not supported.`;
  return messageOf(error).slice(0, 2000);
}
