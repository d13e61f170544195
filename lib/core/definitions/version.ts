import type { Json } from "../json/json";
import type { Agent } from "./agent";
import type { Tool } from "./tool";

/** An agent's definition, with the agents that it calls and all their tools, each by name. */
export type Source = { agent: Agent; tools: Record<string, Tool>; agents: Record<string, Agent> };

/** A version number, the currently published version, or the draft that is being edited. */
export type VersionName = number | "published" | "draft";

export type FieldChange = { field: string; before?: Json; after?: Json };

/** How one agent or tool differs between two sources. */
export type Change = {
  kind: "agent" | "tool";
  name: string;
  change: "added" | "changed" | "removed";
  fields: FieldChange[];
  /** Set if a tool starts or stops needing confirmation, whichever field caused that. */
  asks?: boolean;
};
