import type { Protocol } from "../definitions/agent";
import type { NamedTool } from "../definitions/tool";
import type { JsonObject } from "../json/json";
import type { RunLimits } from "./events";

/**
 * Refers to a model or connection. The id finds it after a rename. The name finds it after it was deleted and added
 * again.
 */
export type Reference = { id?: string; name: string };

export type FrozenTool = NamedTool & {
  /** The id, which stays the same after a rename. */
  id?: string;
  connection?: Reference;
  /** For a tool that is an agent: that agent's snapshot, or why it cannot be called from here. */
  inner?: { snapshot: string } | { refusal: string };
};

/** An agent's definition at the start of a run. Stored once per content hash, and never changed. */
export type Snapshot = {
  agent: string;
  /** The id, which stays the same after a rename. */
  agentId?: string;
  /** Left out for the first project. */
  projectId?: string;
  protocol: Protocol;
  model: Reference;
  fallbackModel?: Reference;
  system: string;
  /** The version of the reply format that `system` describes. Replies are parsed by the rules of that version. */
  promptVersion: 1 | 2;
  tools: FrozenTool[];
  /** The prompt has an overview and a tool search instead of all the tool definitions. */
  searchesTools: boolean;
  outputSchema?: JsonObject;
  limits: RunLimits;
};
