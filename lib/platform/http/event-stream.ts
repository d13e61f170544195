import type { ServerResponse } from "node:http";
import { isObject, stringifyJson } from "../../core/json/json";

const KEEP_ALIVE_MS = 15_000;

/** Sends each item as a server-sent event. An item's `seq` becomes the event's id, from which a browser resumes. */
export async function sendEvents(response: ServerResponse, items: AsyncIterable<unknown>): Promise<void> {
  response.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-store",
    "x-accel-buffering": "no",
  });
  response.flushHeaders();
  const keepAlive = setInterval(() => response.write(":\n\n"), KEEP_ALIVE_MS);
  try {
    for await (const item of items) {
      const id = isObject(item) && "seq" in item ? `id: ${item.seq}\n` : "";
      response.write(`${id}data: ${typeof item === "string" ? item : stringifyJson(item)}\n\n`);
    }
  } catch (error) {
    if (!response.closed) throw error;
  } finally {
    clearInterval(keepAlive);
  }
  response.end();
}
