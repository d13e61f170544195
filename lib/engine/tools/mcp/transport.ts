import { Readable } from "node:stream";
import { type FetchLike, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Connection } from "../../../core/definitions/connection";
import { invalid, NotSentError } from "../../../core/errors";
import { LIMITS } from "../../../core/limits";
import { STDIO } from "../../../core/tools/http";
import { byteBudget } from "../../../platform/net/read-body";
import type { Secret } from "../../../platform/net/scrub";
import { sendAuthorized } from "../http/auth";
import { stdioServers } from "./stdio-servers";

const BODILESS = [204, 205, 304];

async function* limited(body: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  const fits = byteBudget(LIMITS.responseBytes);
  for await (const chunk of body) {
    if (!fits(chunk)) throw new Error(`The response is larger than ${LIMITS.responseBytes / 2 ** 20} MB.`);
    yield chunk;
  }
}

const fetchThrough =
  (connection: Connection, onSecrets: (secrets: Secret[]) => void): FetchLike =>
  async (address, { method = "GET", headers, body, signal } = {}) => {
    const url = new URL(address);
    if (url.origin !== new URL(connection.baseUrl).origin)
      throw new NotSentError("forbidden", `The server points to ${url.origin}, which is not the connection's address.`);
    const request = {
      method,
      url,
      headers: Object.fromEntries(new Headers(headers)),
      body: (body ?? undefined) as string | undefined,
      signal: signal ?? undefined,
      once: true,
    };
    const response = await sendAuthorized(request, connection, (_, secrets) => onSecrets(secrets));
    // After a 303 the call took effect, so an error from the redirect's target must not look like a rejection of the
    // call.
    if (response.accepted && response.statusCode >= 300) {
      await response.body.dump();
      throw new Error(`The server took the request, and pointed to a page that answered HTTP ${response.statusCode}.`);
    }
    const stream = Readable.toWeb(Readable.from(limited(response.body))) as ReadableStream;
    return new Response(BODILESS.includes(response.statusCode) ? null : stream, {
      status: response.statusCode,
      headers: Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]),
    });
  };

export function transportFor(connection: Connection, onSecrets: (secrets: Secret[]) => void): Transport {
  const { baseUrl } = connection;
  if (!baseUrl.startsWith(STDIO))
    return new StreamableHTTPClientTransport(new URL(baseUrl), { fetch: fetchThrough(connection, onSecrets) });

  const name = baseUrl.slice(STDIO.length);
  const server = stdioServers().get(name);
  if (!server) throw invalid(`The operator's MCP config file has no server named "${name}".`);
  const credentials = Object.entries(server.env ?? {}).filter(([variable]) => /key|token|secret|passw/i.test(variable));
  onSecrets(credentials.map(([, value]) => ({ value })));
  return new StdioClientTransport(server);
}
