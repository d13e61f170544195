import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * A real HTTP server that records its requests. `answer(request, response)` returns a value to send as JSON,
 * or nothing if it deals with the response itself.
 */
export async function startLoopback(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => "");
    const request = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body,
      get json() {
        return JSON.parse(body);
      },
    };
    requests.push(request);
    const value = await answer(request, response);
    if (value !== undefined) response.setHeader("content-type", "application/json").end(JSON.stringify(value));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    stop: () => server.close().closeAllConnections(),
  };
}

/** An answer with another status than 200. */
export const withStatus = (status, value) => (_, response) => {
  response.statusCode = status;
  return value;
};

export const never = () => new Promise(() => {});
