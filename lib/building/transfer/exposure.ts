// Says where an apply lets more people or systems run an agent, which is easy to miss in a diff.
import { signingSecretOf } from "../../access/chat-links";
import type { ChatLink } from "../../core/definitions/chat-link";
import type { Trigger } from "../../core/definitions/trigger";
import { type Audience, isInGroup } from "../../core/projects";
import { listed } from "../../core/text/words";
import { pathOfPage, type Stores } from "../../store/stores";
import { findVersion } from "../publishing/versions";
import { type Compared, changesIn } from "./compare";
import { type ChannelItem, type Item, isChannel, labelOf } from "./items";
import type { Publication } from "./publications";

/** Who is in the audience `after` and may not have been in it `before`. */
function newcomersTo(after: Audience, before: Audience = { kind: "project" }): string | undefined {
  if (before.kind === "everyone") return undefined;
  if (after.kind === "everyone") return "everyone who can sign in";
  if (after.kind === "project") return before.kind === "groups" ? "everyone in its project" : undefined;
  const added = after.groups.filter((group) => before.kind !== "groups" || !isInGroup(before.groups, group));
  const names = added.map((group) => `"${group}"`);
  return added.length > 0 ? `the ${added.length === 1 ? "group" : "groups"} ${listed(names, 10)}` : undefined;
}

function newVisitorsTo(after: ChatLink, before: ChatLink | null): string | undefined {
  if (after.signInRequired) return before ? undefined : "customers who are signed in";
  return before && !before.signInRequired ? undefined : "anyone who has its address";
}

const starts = (after: Trigger, before?: Trigger) => !after.paused && (before?.kind !== after.kind || before.paused);

async function warningFor(item: ChannelItem, before?: Item): Promise<string | undefined> {
  const { agent, name } = item;
  if (item.kind === "chat") {
    const visitors = item.spec && newVisitorsTo(item.spec, before?.kind === "chat" ? before.spec : null);
    return visitors ? `Opens a public chat link to "${agent}", for ${visitors}.` : undefined;
  }
  if (item.kind === "audience") {
    const newcomers = newcomersTo(item.spec, before?.kind === "audience" ? before.spec : undefined);
    return newcomers && `Widens the audience of "${agent}" to ${newcomers}.`;
  }
  if (!starts(item.spec, before?.kind === "trigger" ? before.spec : undefined)) return undefined;
  if (item.spec.kind === "webhook") return `Opens the webhook "${name}" of "${agent}", for anyone who has its address.`;
  const { sentence } = (await import("../../channels/triggers/cron")).describeSchedule(item.spec);
  return `Starts the schedule "${name}" of "${agent}": ${sentence}.`;
}

/** Channels work only while their agent is published. So publishing it opens them all, even those that do not change. */
export async function warningsOn(
  { db, catalog }: Stores,
  compared: Compared[],
  publications: Publication[],
): Promise<string[]> {
  const opened = new Set(publications.filter(({ opens }) => opens).map(({ agent }) => agent));
  async function isPublished(name: string) {
    const agent = catalog.find("agent", name);
    return opened.has(name) || Boolean(agent && (await findVersion(db, agent.id)));
  }
  const warnings: string[] = [];
  for (const { item, stored, change } of compared) {
    if (!isChannel(item) || change === "delete" || !(change || opened.has(item.agent))) continue;
    const warning = await warningFor(item, opened.has(item.agent) ? undefined : stored);
    if (!warning) continue;
    warnings.push((await isPublished(item.agent)) ? warning : `${warning} This takes effect once it is published.`);
  }
  return warnings;
}

/** Signing secrets do not travel, and a link that requires sign-in admits nobody without one. */
export async function notesOnSigning(stores: Stores, compared: Compared[]): Promise<string[]> {
  const notes: string[] = [];
  for (const { item, change } of changesIn(compared)) {
    if (item.kind !== "chat" || change === "delete" || !item.spec?.signInRequired) continue;
    const agent = stores.catalog.find("agent", item.agent);
    if (!agent || !(await signingSecretOf(stores, agent.id)))
      notes.push(`The ${labelOf(item)} admits nobody until you make a signing secret on the agent's Chat page.`);
  }
  return notes;
}

const hasAddress = (item?: Item) => item?.kind === "chat" || (item?.kind === "trigger" && item.spec.kind === "webhook");

/** The pages that show the new secret addresses. The addresses stay out of the report, which may end up in a CI log. */
export const newAddressesIn = (stores: Stores, compared: Compared[]) =>
  changesIn(compared).flatMap(({ item, stored }) => {
    if (!isChannel(item) || !hasAddress(item) || hasAddress(stored)) return [];
    const page = `/agents/${encodeURIComponent(item.agent)}/${item.kind === "chat" ? "chat" : "triggers"}`;
    return { subject: labelOf(item), page: pathOfPage(stores, page) };
  });
