import { Agent, buildConnector, type Dispatcher, RoundRobinPool } from "undici";
import { Refusal } from "../core/refusal";
import { guardedLookup, refusalOf } from "./lookup";

export type Outgoing = {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
  /** The longest silence, before the headers or within the body. */
  idleTimeoutMs?: number;
  /** It may change something, so it must leave at most once. */
  once?: boolean;
};

export type Incoming = Dispatcher.ResponseData & {
  /** A 303 came on the way, so the request was carried out, whatever became of the page that it pointed at. */
  accepted?: boolean;
};

const MAX_REDIRECTS = 5;

const CONNECT_PROBLEMS: Record<string, string> = {
  ECONNREFUSED: "the connection was refused. Is the server running?",
  ENOTFOUND: "no such host was found.",
  EAI_AGAIN: "its name could not be looked up.",
  UND_ERR_CONNECT_TIMEOUT: "connecting timed out.",
};

const openSocket = buildConnector({ lookup: guardedLookup });

const connect: buildConnector.connector = (options, callback) => {
  const refusal = refusalOf(options.hostname);
  if (refusal) return callback(refusal, null);
  openSocket(options, (error, socket) => {
    if (!error) return callback(null, socket);
    if (error instanceof Refusal) return callback(error, null);
    const problem = CONNECT_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ""] ?? error.message;
    callback(new Refusal("upstream_failed", `Could not reach ${options.host}: ${problem}`), null);
  });
};

// The usual pool looks for a free connection from the first on, which with a thousand busy ones costs more than the request.
const pooled = new Agent({ connect, factory: (origin, options) => new RoundRobinPool(origin, options) });
// A kept-alive socket can close just as a request is written, which would leave a change's outcome unknown.
const unpooled = new Agent({ connect, pipelining: 0 });

/** The one way out. It throws a Refusal only when the request certainly did not leave. */
export async function send(first: Outgoing): Promise<Incoming> {
  let request = first;
  let response = await dispatch(request);
  let accepted = response.statusCode === 303;
  for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
    const onward = redirected(request, response);
    if (!onward) break;
    await response.body.dump();
    request = onward;
    response = await dispatch(request).catch((cause: Error) => {
      throw new Error(`A redirect could not be followed. ${cause.message}`, { cause });
    });
    accepted ||= response.statusCode === 303;
  }
  return Object.assign(response, { accepted });
}

function dispatch({ url, method, headers, body, signal, idleTimeoutMs = 0, once }: Outgoing): Promise<Incoming> {
  return (once ? unpooled : pooled).request({
    origin: url.origin,
    path: url.pathname + url.search,
    method,
    headers,
    body,
    signal,
    headersTimeout: idleTimeoutMs,
    bodyTimeout: idleTimeoutMs,
    ...(once && { idempotent: false }),
  });
}

/** Redirects stay on the origin, so a secret never follows one elsewhere. */
function redirected(request: Outgoing, { statusCode, headers: { location } }: Incoming): Outgoing | undefined {
  if (typeof location !== "string" || !URL.canParse(location, request.url.href)) return undefined;
  const url = new URL(location, request.url);
  if (url.origin !== request.url.origin) return undefined;
  if (statusCode === 303) return { ...request, url, method: "GET", body: undefined };
  // After a 301 or 302 browsers turn a POST into a GET, whose success would hide that nothing was done.
  const follows = ["GET", "HEAD"].includes(request.method) ? [301, 302, 307, 308] : [307, 308];
  return follows.includes(statusCode) ? { ...request, url } : undefined;
}
