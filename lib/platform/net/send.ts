import type { Dispatcher } from "undici";
import { direct, throughProxy } from "./connect";
import { isRemote, proxyFor } from "./proxy";

export type Outgoing = {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
  /** How long to wait for the headers, and for each chunk of the body. */
  idleTimeoutMs?: number;
  /** The request may change something, so it must be sent at most once. */
  once?: boolean;
};

export type Incoming = Dispatcher.ResponseData & {
  /** One response was a 303. So the request was carried out, even if the page that it redirected to failed. */
  accepted?: boolean;
  /** Where the redirects led. */
  url?: URL;
};

const MAX_REDIRECTS = 5;

/** Sends every outgoing HTTP request. Throws a NotSentError only if the request certainly was not sent. */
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
  return Object.assign(response, { accepted, url: request.url });
}

async function dispatch({ url, method, headers, body, signal, idleTimeoutMs = 0, once }: Outgoing): Promise<Incoming> {
  const options = {
    origin: url.origin,
    path: url.pathname + url.search,
    method,
    headers,
    body,
    signal,
    headersTimeout: idleTimeoutMs,
    bodyTimeout: idleTimeoutMs,
    ...(once && { idempotent: false }),
  };
  const use = once ? "once" : "pooled";
  const proxy = proxyFor(url);
  return proxy && (await isRemote(url)) ? throughProxy(proxy, url, use, options) : direct[use].request(options);
}

/** Redirects are followed only on the same origin, so that a secret is never sent elsewhere. */
function redirected(request: Outgoing, { statusCode, headers: { location } }: Incoming): Outgoing | undefined {
  if (typeof location !== "string" || !URL.canParse(location, request.url.href)) return undefined;
  const url = new URL(location, request.url);
  if (url.origin !== request.url.origin) return undefined;
  if (statusCode === 303) return { ...request, url, method: "GET", body: undefined };
  // After a 301 or 302, browsers turn a POST into a GET. That GET could succeed, and hide that nothing was done.
  const follows = ["GET", "HEAD"].includes(request.method) ? [301, 302, 307, 308] : [307, 308];
  return follows.includes(statusCode) ? { ...request, url } : undefined;
}
