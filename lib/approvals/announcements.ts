import { pathToApproval, titleOf } from "../core/run/approvals";
import { kindOf } from "../core/run/staging";
import { addToOutbox, type Sender } from "../engine/outbox/outbox";
import type { GlobalServices } from "../engine/runner/runner";
import type { Database, Statement } from "../store/database";
import type { Stores } from "../store/stores";
import { type GlobalStores, inProject, pathOfPage } from "../store/stores";
import { hasExpired, type OpenRequest, openRequestsOf, type RunWithRequests } from "./inbox";
import { ANNOUNCEMENT, deliver, type OutgoingWebhook, webhookOf } from "./webhook";
import { isForVisitor } from "./who-decides";

const TEXT_LENGTH = 500;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** A request is not announced if the person who caused it is looking at it and may decide it. */
export async function needsAnnouncement(
  services: GlobalServices,
  webhook: OutgoingWebhook,
  { state }: RunWithRequests,
  { callId, askedAt, approvers }: OpenRequest,
): Promise<boolean> {
  const { started } = state;
  if (askedAt.getTime() < webhook.since || kindOf(started) !== "run") return false;
  if (started.via === "playground") return Boolean(approvers);
  return started.via !== "chat" || !(await isForVisitor(services, state, callId));
}

type Payload = { run: string; seq: number };

export const announce = (db: Database, run: string, seq: number): Statement =>
  addToOutbox(db, { id: `${run}-${seq}`, kind: ANNOUNCEMENT, payload: { run, seq }, runId: run });

/** The text is built when it is sent. A request that has been decided or has expired by then is not announced. */
export const announcementSender =
  (stores: GlobalStores, publicUrl: () => Promise<string>): Sender<Payload> =>
  async ({ id, payload }) => {
    const run = await openRequestsOf(stores.db, payload.run);
    const ofProject = inProject(stores, run.state.started.projectId);
    const webhook = await webhookOf(ofProject);
    const request = run.requests.find((open) => open.seq === payload.seq && !hasExpired(open));
    if (!webhook || !request) return;
    const url = (await publicUrl()) + pathOfPage(ofProject, pathToApproval(run.id, request.seq));
    const { problem } = await deliver(ofProject, webhook, id, announcementOf(url, run, request));
    if (problem) throw new Error(problem);
  };

/** How many announcements have failed and will be sent again. */
export const countRetrying = ({ db, catalog: { projectId } }: Stores): Promise<number> =>
  db.outboxMessage.count({
    where: { kind: ANNOUNCEMENT, problem: { not: null }, run: { projectId, openApprovals: { some: {} } } },
  });

/**
 * Escapes text for Slack and for programs that accept its format. Entities disable mentions and links in angle brackets.
 * A zero-width space disables bare addresses, @names and Markdown links.
 */
const escaped = (text: string) =>
  text
    .slice(0, TEXT_LENGTH)
    .toWellFormed()
    .replace(/\s+/g, " ")
    .replace(/[@.:\]](?=\S)/g, "$&\u200b")
    .replace(/[&<>]/g, (character) => ENTITIES[character] as string);

/** Slack reads `text`. The other fields follow Standard Webhooks. */
const bodyOf = (type: string, timestamp: Date, text: string, data: object) => ({
  text,
  unfurl_links: false,
  type,
  timestamp,
  data,
});

/** It leaves out the call's inputs and the user's message, because a Slack channel has more readers than the inbox. */
function announcementOf(url: string, { id, agent, state }: RunWithRequests, open: OpenRequest) {
  const { callId, seq, reason, command, askedAt, expiresAt } = open;
  const { version, via } = state.started;
  const question = titleOf(open);
  const text = `${escaped(agent)} is waiting for a decision: ${escaped(question)}\n<${url}|Open the form>`;
  const data = { url, run: id, callId, seq, agent, version, via, tool: command.name, reason, question, expiresAt };
  return bodyOf("approval.requested", askedAt, text, data);
}

export function testAnnouncement(url: string) {
  const text = `This is a test from Reins. Approval requests will appear here.\n<${url}|Open the inbox>`;
  return bodyOf("approval.test", new Date(), text, { url });
}
