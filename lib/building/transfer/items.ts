import type { Agent } from "../../core/definitions/agent";
import type { ChatLink } from "../../core/definitions/chat-link";
import type { ChoiceQuestion, Test } from "../../core/definitions/test";
import type { Tool } from "../../core/definitions/tool";
import type { Trigger } from "../../core/definitions/trigger";
import type { Audience } from "../../core/projects";
import type { Cell } from "../../core/tools/table";

/** The unit of export, comparison and writing. Only a stored item has a `revision`. */
export type Item = { name: string; revision?: number } & (
  | { kind: "agent"; spec: Agent }
  | { kind: "tool"; spec: Tool; rows?: Cell[][] }
  | { kind: "test"; agent: string; spec: Test }
  | { kind: "questions"; agent: string; spec: ChoiceQuestion[] }
  | { kind: "trigger"; agent: string; spec: Trigger }
  /** Null if a file turns the link off. */
  | { kind: "chat"; agent: string; spec: ChatLink | null }
  | { kind: "audience"; agent: string; spec: Audience }
);

export type ChannelItem = Extract<Item, { kind: "trigger" | "chat" | "audience" }>;

/** Whether the item says how an agent is reached. Such an item applies at once, and is not part of a version. */
export const isChannel = (item: Item): item is ChannelItem =>
  item.kind === "trigger" || item.kind === "chat" || item.kind === "audience";

/** The name of the agent or tool that the item is, or belongs to. */
export const ownerOf = (item: Item): string => ("agent" in item ? item.agent : item.name);

export function labelOf(item: Item): string {
  if (item.kind === "chat") return `chat link of "${item.agent}"`;
  if (item.kind === "questions" || item.kind === "audience") return `${item.kind} of "${item.agent}"`;
  return `${item.kind} "${item.name}"${"agent" in item ? ` of "${item.agent}"` : ""}`;
}

/** The key is unique, because no name contains a slash. */
export const keyOf = (item: Item): string => [item.kind, "agent" in item ? item.agent : "", item.name].join("/");

/** The same order in every locale and on every database. */
export const inOrder = (items: Item[]): Item[] => items.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
