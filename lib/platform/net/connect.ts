import type { Socket } from "node:net";
import { unescape as decodeLogin } from "node:querystring";
import { Agent, buildConnector, type Dispatcher, RoundRobinPool } from "undici";
import { messageOf, NotSentError } from "../../core/errors";
import { forbiddenAddressError, guardedLookup } from "./addresses";
import { parseProxy } from "./proxy";
import { tlsProblemOf } from "./tls-problem";

type Agents = Record<"pooled" | "once", Agent>;
type Request = Dispatcher.RequestOptions & { headers: Record<string, string> };

const TUNNEL_TIMEOUT_MS = 20_000;

const CONNECT_PROBLEMS: Record<string, string> = {
  ECONNREFUSED: "the connection was refused. Is the server running?",
  ENOTFOUND: "no such host was found.",
  EAI_AGAIN: "its name could not be looked up.",
  UND_ERR_CONNECT_TIMEOUT: "connecting timed out.",
};

const openSocket = buildConnector({ lookup: guardedLookup });

const connect: buildConnector.connector = (options, callback) => {
  const forbidden = forbiddenAddressError(options.hostname);
  if (forbidden) return callback(forbidden, null);
  openSocket(options, (error, socket) => {
    if (!error) return callback(null, socket);
    if (error instanceof NotSentError) return callback(error, null);
    const problem =
      CONNECT_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ""] ?? tlsProblemOf(error) ?? error.message;
    callback(new NotSentError("upstream_failed", `Could not reach ${options.host}: ${problem}`), null);
  });
};

const agentsOf = (connect: buildConnector.connector): Agents => ({
  // The default pool searches for a free connection from the start. With a thousand busy connections, that costs more
  // than the request.
  pooled: new Agent({ connect, factory: (origin, options) => new RoundRobinPool(origin, options) }),
  // A kept-alive socket can close just as a request is written, which would leave a change's outcome unknown.
  once: new Agent({ connect, pipelining: 0 }),
});

export const direct = agentsOf(connect);

/** The options that send a request to the proxy, which forwards it to `host`. */
function proxyOptions({ origin, hostname, username, password }: URL, host: string, headers = {}) {
  const login = username && Buffer.from(`${decodeLogin(username)}:${decodeLogin(password)}`).toString("base64");
  return {
    origin,
    servername: hostname,
    headers: { host, ...headers, ...(login && { "proxy-authorization": `Basic ${login}` }) },
  };
}

const proxyFailed = (host: string, problem: string) =>
  new NotSentError("upstream_failed", `Could not reach ${host} through the proxy. ${problem}`);

const explainStatus = (status: number) =>
  [401, 407].includes(status) ? "It wants a valid name and password in its address." : `It answered HTTP ${status}.`;

/** undici's proxy agent cannot distinguish a tunnel that never opened from a request that may have been sent. */
const tunnelThrough =
  (proxy: URL): buildConnector.connector =>
  async (options, callback) => {
    const { host = "", port } = options;
    const path = port ? host : `${host}:443`;
    try {
      const request = { ...proxyOptions(proxy, path), path, headersTimeout: TUNNEL_TIMEOUT_MS };
      const { statusCode, socket } = await direct.pooled.connect(request);
      if (statusCode === 200) return connect({ ...options, httpSocket: socket as Socket }, callback);
      socket.on("error", () => {}).destroy();
      callback(proxyFailed(host, explainStatus(statusCode)), null);
    } catch (error) {
      callback(proxyFailed(host, messageOf(error)), null);
    }
  };

const tunnels = new Map<string, Agents>();

/** HTTPS goes through a tunnel. Plain HTTP is forwarded, because many proxies open tunnels only to port 443. */
export async function throughProxy(setting: string, url: URL, use: keyof Agents, request: Request) {
  const proxy = parseProxy(setting);
  if (url.protocol === "https:") {
    const agents = tunnels.get(setting) ?? agentsOf(tunnelThrough(proxy));
    tunnels.set(setting, agents);
    return agents[use].request(request);
  }
  const forwarded = { ...request, ...proxyOptions(proxy, url.host, request.headers), path: url.origin + request.path };
  const response = await direct[use].request(forwarded).catch((error) => {
    throw error instanceof NotSentError ? proxyFailed(url.host, error.message) : error;
  });
  if (response.statusCode !== 407) return response;
  await response.body.dump();
  throw proxyFailed(url.host, explainStatus(407));
}
