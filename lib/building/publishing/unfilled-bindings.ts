// Finds the bound inputs that one of an agent's channels has no value for. Every call of such a tool fails there.

import { linkOf, signingSecretOf } from "../../access/chat-links";
import type { Binding } from "../../core/definitions/tool";
import { listed } from "../../core/text/words";
import { isFromCaller } from "../../core/tools/bound-inputs";
import { withInnerSnapshots } from "../../store/runs/snapshots";
import type { Stores } from "../../store/stores";

/** The REST API is not among these, because its caller can supply anything. */
type Channel = { name: string; fills(binding: Binding): boolean };

const RECENT_RUNS = 1000;

const PERSON_FIELDS = ["id", "name", "email", "attributes.groups"];

const STAFF_CHAT: Channel = {
  name: "the chat for people who sign in to Reins",
  fills: (binding) => "user" in binding && PERSON_FIELDS.includes(binding.user),
};

const anonymous = (name: string): Channel => ({ name, fills: () => false });

async function linkChannels(stores: Stores, agentId: string): Promise<Channel[]> {
  const link = await linkOf(stores.db, agentId);
  if (!link) return [];
  const isSigned = await signingSecretOf(stores, agentId);
  if (!isSigned) return [anonymous("the public link (it has no signing secret)")];
  if (!link.signInRequired) return [anonymous("the public link (it admits visitors who are not signed in)")];
  return [{ name: "the public link", fills: (binding) => "user" in binding }];
}

/** Any key can call the endpoints. They count once a key can do nothing else, or a client has called them lately. */
async function keyChannels({ db, catalog: { projectId } }: Stores, agentId: string): Promise<Channel[]> {
  const chatKeys = await db.apiKey.count({ where: { projectId, role: "chat", OR: [{ agentId }, { agentId: null }] } });
  const runs = await db.run.findMany({
    where: { agentId },
    select: { via: true },
    orderBy: { createdAt: "desc" },
    take: RECENT_RUNS,
  });
  const isUsed = chatKeys > 0 || runs.some(({ via }) => via === "openai" || via === "mcp");
  return isUsed ? [anonymous("OpenAI and MCP clients")] : [];
}

async function allChannels(stores: Stores, agentId: string): Promise<Channel[]> {
  const triggers = await stores.db.trigger.findMany({ where: { agentId }, orderBy: { name: "asc" } });
  return [
    ...(await linkChannels(stores, agentId)),
    STAFF_CHAT,
    ...(await keyChannels(stores, agentId)),
    ...triggers.map(({ kind, name }) => anonymous(`the ${kind} ${name}`)),
  ];
}

function needOf(binding: Binding): string {
  if ("user" in binding) return `the user's ${binding.user.replace(/^attributes\.(.*)/s, 'attribute "$1"')}`;
  if ("context" in binding) return `"${binding.context}" from the caller's context`;
  return "token" in binding ? `the caller's token "${binding.token}"` : "";
}

/** One sentence for each missing value. The channels are looked up only if some tool needs one. */
async function warningsFor(stores: Stores, snapshot: string, channelsOf: () => Promise<Channel[]>): Promise<string[]> {
  const needs = new Map<string, { binding: Binding; tools: Set<string> }>();
  for (const [index, { agent, tools }] of (await withInnerSnapshots(stores.snapshots, snapshot)).entries()) {
    for (const { name, bindings = {} } of tools) {
      for (const binding of Object.values(bindings).filter(isFromCaller)) {
        const need = needs.get(needOf(binding)) ?? { binding, tools: new Set() };
        need.tools.add(index === 0 ? name : `${agent}'s ${name}`);
        needs.set(needOf(binding), need);
      }
    }
  }
  const channels = needs.size > 0 ? await channelsOf() : [];
  return [...needs].flatMap(([need, { binding, tools }]) => {
    const lacking = channels.filter(({ fills }) => !fills(binding)).map(({ name }) => name);
    const subject = `${listed([...tools])} ${tools.size === 1 ? "needs" : "need"}`;
    return lacking.length > 0 ? `${subject} ${need}, and will fail for ${listed(lacking)}.` : [];
  });
}

/** The warnings for a snapshot of an agent, with the tools of the agents that it calls. */
export const bindingWarnings = (stores: Stores, agentId: string, snapshot: string): Promise<string[]> =>
  warningsFor(stores, snapshot, () => allChannels(stores, agentId));

/** The same for the public link alone, which can be turned on or changed long after publishing. */
export const linkWarnings = (stores: Stores, agentId: string, snapshot: string): Promise<string[]> =>
  warningsFor(stores, snapshot, () => linkChannels(stores, agentId));
