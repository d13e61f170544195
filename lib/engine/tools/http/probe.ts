import { STATUS_CODES } from "node:http";
import type { Connection } from "../../../core/definitions/connection";
import { sendAuthorized } from "./auth";

/** Asks for the connection's own address. Few APIs serve anything there, so a 404 still shows that it can be reached. */
export async function probeHttp(connection: Connection, signal: AbortSignal): Promise<string> {
  const request = { method: "GET", url: new URL(connection.baseUrl), headers: { "user-agent": "Reins" }, signal };
  const { statusCode, body } = await sendAuthorized(request, connection, () => {});
  await body.dump();
  const status = `HTTP ${statusCode} ${STATUS_CODES[statusCode] ?? ""}`.trim();
  if (statusCode === 401 || statusCode === 403)
    throw new Error(`The server answered ${status}. Check the credentials.`);
  if (statusCode >= 500) throw new Error(`The server answered ${status}.`);
  if (statusCode < 300) return `The server answered ${status}.`;
  return `The server is there. Its base address answers ${status}, as many do, so try a tool to check the credentials.`;
}
