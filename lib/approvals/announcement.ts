import { pathToApproval, titleOf } from "../core/run/approvals";
import type { OpenRequest, RunWithRequests } from "./open-requests";

const TEXT_LENGTH = 500;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/**
 * Slack's mentions and links need angle brackets. It also links bare addresses, and programs that take its format read
 * @names and Markdown, all of which a zero-width space breaks.
 */
const plain = (text: string) =>
  text
    .slice(0, TEXT_LENGTH)
    .toWellFormed()
    .replace(/\s+/g, " ")
    .replace(/[@.:\]](?=\S)/g, "$&\u200b")
    .replace(/[&<>]/g, (character) => ENTITIES[character] as string);

/** Slack reads `text`, and Standard Webhooks names the rest. */
const payload = (type: string, timestamp: Date, text: string, data: object) => ({
  text,
  unfurl_links: false,
  type,
  timestamp,
  data,
});

/** It holds neither the call's inputs nor the user's message, since a channel has more readers than the inbox. */
export function announcementOf(publicUrl: string, { id, agent, state }: RunWithRequests, open: OpenRequest) {
  const { callId, seq, reason, command, askedAt, expiresAt } = open;
  const { version, via } = state.started;
  const url = publicUrl + pathToApproval(id, seq);
  const question = titleOf(open);
  const text = `${plain(agent)} is waiting for a decision: ${plain(question)}\n<${url}|Open the form>`;
  const data = { url, run: id, callId, seq, agent, version, via, tool: command.name, reason, question, expiresAt };
  return payload("approval.requested", askedAt, text, data);
}

export function testAnnouncement(publicUrl: string) {
  const url = `${publicUrl}/approvals`;
  const text = `This is a test from Reins. Questions that wait for a decision will appear here.\n<${url}|Open the inbox>`;
  return payload("approval.test", new Date(), text, { url });
}
