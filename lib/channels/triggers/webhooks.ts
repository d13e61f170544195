import type { IncomingMessage } from "node:http";
import type { Webhook } from "../../core/definitions/trigger";
import { invalid, ReinsError } from "../../core/errors";
import type { JsonObject } from "../../core/json/json";
import { statusOf } from "../../core/run/run-state";
import type { GlobalServices } from "../../engine/runner/runner";
import { readText, sendJson } from "../../platform/http/json-body";
import type { Handler } from "../../platform/http/serve-router";
import { countUp } from "../../store/counters";
import { isSameSecret } from "../../store/vault";
import { fire, type TriggerMessage } from "./fire";
import { actorFor, fromRow, type StoredTrigger } from "./store";
import { fieldsOf, messageFrom, parseWebhookBody } from "./webhook-message";

const BODY_BYTES = 2 ** 20;
const DELIVERIES_PER_MINUTE = 600;

/** The headers in which senders put a delivery's id. A retried delivery has the same id. */
const DELIVERY_IDS = ["idempotency-key", "webhook-id", "x-github-delivery"];

async function webhookAt({ db, vault }: GlobalServices, path: string): Promise<StoredTrigger<Webhook>> {
  const [, id, secret = ""] = path.match(/^\/hooks\/(\w+)\/([\w-]+)$/) ?? [];
  const row = id && (await db.trigger.findUnique({ where: { id } }));
  const trigger = row ? fromRow(row) : undefined;
  if (!trigger?.secret || !isSameSecret(secret, vault.open(trigger.secret)))
    throw new ReinsError("not_found", "There is no webhook at this address. It may have been replaced or deleted.");
  return trigger as StoredTrigger<Webhook>;
}

async function readDelivery(
  { db }: GlobalServices,
  webhook: StoredTrigger<Webhook>,
  request: IncomingMessage,
  url: URL,
): Promise<TriggerMessage> {
  const { headers } = request;
  if (webhook.spec.paused) throw new ReinsError("conflict", "This webhook is paused.");
  if ((await countUp(db, actorFor(webhook).id, 60_000)) > DELIVERIES_PER_MINUTE)
    throw new ReinsError("too_many_requests", `A webhook takes ${DELIVERIES_PER_MINUTE} deliveries a minute.`);
  if ((headers["content-encoding"] ?? "identity") !== "identity") throw invalid("A webhook takes no compressed body.");

  const text = await readText(request, BODY_BYTES);
  const input = messageFrom(webhook.spec, {
    body: parseWebhookBody(text, headers["content-type"]),
    query: fieldsOf(url.search.slice(1)),
    headers: headers as JsonObject,
  });
  const key = DELIVERY_IDS.map((header) => headers[header]).find(Boolean);
  return { input, idempotency: { key: key?.toString(), fingerprint: [text, url.search] } };
}

export const webhookHandler =
  (services: GlobalServices): Handler =>
  async (request, response, url) => {
    // Chat programs fetch any address that is pasted into them, which must not start a run.
    if (request.method !== "POST") {
      const error = { code: "method_not_allowed", message: "A webhook takes only POST." };
      return sendJson(response.setHeader("allow", "POST"), { error }, 405);
    }
    const webhook = await webhookAt(services, url.pathname);
    const { id } = await fire(services, webhook, () => readDelivery(services, webhook, request, url));
    if (!webhook.spec.wait) return sendJson(response, { id }, 202);

    const { state } = await services.runner.waitUntilIdle(id);
    const { output, error } = state.ended ?? {};
    // The sender does not get the cause, because it can quote a provider or a tool.
    const failure = error && { code: error.code, message: "The run failed. Its trace has the cause." };
    sendJson(response, { id, status: statusOf(state), output, error: failure }, state.ended ? 200 : 202);
  };
