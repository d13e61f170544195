import type { Model } from "../../core/definitions/model";
import { messageOf, ReinsError } from "../../core/errors";
import { type ModelRequest, REQUEST_VERSION } from "../../core/run/model-request";
import { clientFor } from "./client";

const TIMEOUT_MS = 120_000;

/** Sends one request to a model outside any run, with no tools and no retries. */
export async function askOnce(model: Model, system: string, text: string): Promise<string> {
  const listener = { signal: AbortSignal.timeout(TIMEOUT_MS), onDelta() {} };
  const request: ModelRequest = { version: REQUEST_VERSION, system, messages: [{ role: "user", text }], tools: [] };
  const reply = await (await clientFor(model))
    .ask({ ...model, reasoningSummaries: false }, request, listener)
    .catch((error) => Promise.reject(new ReinsError("upstream_failed", messageOf(error))));
  if (!reply.text.trim() || reply.truncated)
    throw new ReinsError("upstream_failed", "The model gave no complete reply. Try again.");
  return reply.text.trim();
}
