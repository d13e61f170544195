import { once } from "node:events";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";

export const POSTGRES_URL = process.env.REINS_TEST_POSTGRES_URL;
export const NO_POSTGRES = "REINS_TEST_POSTGRES_URL is not set; .ci/run sets it";

export const tryTool = (reins, name, body = {}, more = {}) =>
  reins.api("POST", `/tools/${encodeURIComponent(name)}/try`, { body, ...more });

export async function listen(handler, port = 0) {
  const server = createServer(handler);
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() };
}

/** A server of the newest protocol generation only. It lists one tool a page, and reads `tools` anew each time. */
export function startMcp(tools, onCall, intercept = (_request, _response) => undefined) {
  const handler = createMcpHandler(
    () => {
      const server = new Server({ name: "test", version: "1" }, { capabilities: { tools: {} } });
      server.setRequestHandler("tools/list", ({ params }) => {
        const page = Number(params?.cursor ?? 0);
        return { tools: tools.slice(page, page + 1), ...(page + 1 < tools.length && { nextCursor: String(page + 1) }) };
      });
      server.setRequestHandler("tools/call", ({ params }) => onCall(params));
      return server;
    },
    { legacy: "reject" },
  );
  const serve = toNodeHandler(handler);
  return listen((request, response) => intercept(request, response) ?? serve(request, response));
}
