import { ProtocolError, ProtocolErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { messageOf } from "../../../core/errors";
import { isObject, tryParseJson } from "../../../core/json/json";

const HEADER_MISMATCH = -32020;

/** The errors that are about the request itself. Any other, such as an internal error, can come midway through a tool. */
const REFUSING_CODES: unknown[] = [
  ProtocolErrorCode.ParseError,
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
  ProtocolErrorCode.MissingRequiredClientCapability,
  ProtocolErrorCode.UnsupportedProtocolVersion,
  ProtocolErrorCode.UrlElicitationRequired,
  HEADER_MISMATCH,
];

/** The official SDK also says "invalid params" of a malformed result, by when the tool has run. */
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
    return REFUSING_CODES.includes(error.code) && !ABOUT_THE_RESULT.test(error.message);
  if (!(error instanceof SdkHttpError)) return false;
  const { status } = error;
  // A 302 follows a success as often as a refusal.
  if (status === 302 || status >= 500 || TIMEOUT_STATUSES.includes(status)) return false;
  return codeInBody(error) !== ProtocolErrorCode.InternalError;
}

/** The specification has 404 for a session that is gone. The reference server answers 400, and says so in words. */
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
