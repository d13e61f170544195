import { randomBytes } from "node:crypto";
import { messageOf } from "../core/errors";
import { parseJson, stringifyJson } from "../core/json/json";
import { FIRST_PROJECT } from "../core/projects";
import { SEND_TIMEOUT_MS } from "../engine/outbox/outbox";
import { withDeadline } from "../platform/net/deadline";
import { readBytes } from "../platform/net/read-body";
import { send } from "../platform/net/send";
import { readSetting, writeSetting } from "../store/database";
import type { Stores } from "../store/stores";

/** Each project has its own settings. Those of the first project have no suffix. */
function settingsOf({ catalog: { projectId } }: Stores) {
  const suffix = projectId === FIRST_PROJECT ? "" : `/${projectId}`;
  return { webhook: `approvals-webhook${suffix}`, lastDelivery: `approvals-webhook-last${suffix}` };
}

/** The kind of the outbox messages that go to this webhook. */
export const ANNOUNCEMENT = "approval-request";

/** Where approval requests are announced. Requests from before `since` are not announced. */
export type OutgoingWebhook = { url: string; secret: string; since: number };

export type Delivery = { at: string; problem?: string };

export async function webhookOf(stores: Stores): Promise<OutgoingWebhook | undefined> {
  const sealed = await readSetting(stores.db, settingsOf(stores).webhook);
  return sealed ? parseJson<OutgoingWebhook>(stores.vault.open(sealed)) : undefined;
}

export async function lastDelivery(stores: Stores): Promise<Delivery | undefined> {
  const text = await readSetting(stores.db, settingsOf(stores).lastDelivery);
  return text ? parseJson<Delivery>(text) : undefined;
}

/** Returns the new signing secret. Announcements that are still to be delivered go to the new address. */
export async function setWebhook(stores: Stores, url: string): Promise<string> {
  const { db, vault } = stores;
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  const since = (await webhookOf(stores))?.since ?? Date.now();
  await db.$transaction([
    writeSetting(db, settingsOf(stores).webhook, vault.seal(stringifyJson({ url, secret, since }))),
    db.setting.deleteMany({ where: { key: settingsOf(stores).lastDelivery } }),
  ]);
  return secret;
}

export async function removeWebhook(stores: Stores): Promise<void> {
  const { db, catalog } = stores;
  await db.$transaction([
    db.setting.deleteMany({ where: { key: { in: Object.values(settingsOf(stores)) } } }),
    db.outboxMessage.deleteMany({ where: { kind: ANNOUNCEMENT, run: { projectId: catalog.projectId } } }),
  ]);
}

/** Sends one message, signed as Standard Webhooks specifies, and stores whether it arrived. */
export async function deliver(
  stores: Stores,
  webhook: OutgoingWebhook,
  id: string,
  payload: object,
): Promise<Delivery> {
  const problem = await withDeadline(SEND_TIMEOUT_MS, new AbortController().signal, (signal) =>
    post(webhook, id, stringifyJson(payload), signal),
  ).then(
    () => undefined,
    (error) => messageOf(error).replace(/^it /, "It "),
  );
  const delivery = { at: new Date().toISOString(), problem };
  await writeSetting(stores.db, settingsOf(stores).lastDelivery, stringifyJson(delivery));
  return delivery;
}

async function post({ url, secret }: OutgoingWebhook, id: string, body: string, signal: AbortSignal): Promise<void> {
  const { Webhook } = await import("standardwebhooks");
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign(id, now, body),
  };
  const response = await send({ method: "POST", url: new URL(url), headers, body, signal });
  if (response.statusCode < 300 || response.accepted) return void response.body.dump().catch(() => {});
  // Slack names the cause in one word. A longer answer may repeat the address, which is a secret.
  const cause = String((await readBytes(response.body, 60)) ?? "").match(/^[a-z]+(_[a-z]+)+$/)?.[0];
  throw new Error(`The receiver answered ${response.statusCode}${cause ? ` (${cause})` : ""}.`);
}
