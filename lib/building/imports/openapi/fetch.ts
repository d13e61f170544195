import { messageOf, ReinsError } from "../../../core/errors";
import { SOURCE_LIMITS } from "../../../core/limits";
import { decodeText, readBytes } from "../../../platform/net/read-body";
import { send } from "../../../platform/net/send";
import { tooLarge } from "./limits";

const TIMEOUT_MS = 60_000;

export async function fetchDocument(address: string): Promise<string> {
  try {
    const { statusCode, headers, body } = await send({
      method: "GET",
      url: new URL(address),
      headers: { accept: "application/json, application/yaml, */*;q=0.5", "user-agent": "Reins" },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const bytes = await readBytes(body, SOURCE_LIMITS.documentBytes);
    if (headers.location) throw new Error(`it redirects to ${headers.location}. Use that address, if you trust it.`);
    if (statusCode >= 300) throw new Error(`it answered HTTP ${statusCode}. If it needs a sign-in, upload the file.`);
    if (!bytes) throw tooLarge();
    return decodeText(bytes, String(headers["content-type"] ?? ""));
  } catch (error) {
    if (error instanceof ReinsError) throw error;
    throw new ReinsError("upstream_failed", `The document could not be fetched: ${messageOf(error)}`);
  }
}
