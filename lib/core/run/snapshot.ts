import type { Protocol } from "../definitions/agent";
import type { NamedTool } from "../definitions/tool";
import type { JsonObject } from "../json/json";
import type { RunLimits } from "./events";

/** Points at a model or connection. The id survives a rename; the name, deleting it and adding it again. */
export type Reference = { id?: string; name: string };

export type FrozenTool = NamedTool & {
  /** By which it can be found after a rename. */
  id?: string;
  connection?: Reference;
  /** For a tool that is an agent: that agent's snapshot, or why it cannot be called from here. */
  inner?: { snapshot: string } | { refusal: string };
};

/** An agent as it was when a run started. Stored once per content, and permanent like events. */
export type Snapshot = {
  agent: string;
  /** By which it can be found after a rename. */
  agentId?: string;
  protocol: Protocol;
  model: Reference;
  fallbackModel?: Reference;
  system: string;
  /** Which wording of the reply format `system` was written with. Replies are read by the rules that it gave. */
  promptVersion: 1 | 2;
  tools: FrozenTool[];
  /** The prompt has an overview and a tool search in place of every definition. */
  searchesTools: boolean;
  outputSchema?: JsonObject;
  limits: RunLimits;
};
