import type { Json } from "../json/json";
import type { Agent } from "./agent";
import type { Tool } from "./tool";

/** An agent as it was written, with the agents that it calls and the tools of them all, each by name. */
export type Source = { agent: Agent; tools: Record<string, Tool>; agents: Record<string, Agent> };

/** A published version by its number, the one that callers get now, or the agent as it is being edited. */
export type VersionName = number | "published" | "draft";

export type FieldChange = { field: string; before?: Json; after?: Json };

/** How one agent or tool differs between two sources. */
export type Change = {
  kind: "agent" | "tool";
  name: string;
  change: "added" | "changed" | "removed";
  fields: FieldChange[];
  /** Set where a tool starts or stops asking a person first, by whichever field. */
  asks?: boolean;
};
