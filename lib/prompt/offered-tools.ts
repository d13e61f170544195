import type { Call } from "../core/run-state";
import type { Snapshot } from "../core/snapshot";
import { describable } from "./definitions";
import type { Describable } from "./describe";
import { READ_RESULT } from "./read-result";
import { toolNamed } from "./tool-lookup";
import { SEARCH_TOOL } from "./tool-search";

const MAX_FOUND_TOOLS = 60;

/** A tool that Reins answers itself. One of the agent's own tools with the same name comes first. */
export function builtInNamed(snapshot: Snapshot, name: string): Describable | undefined {
  if (toolNamed(snapshot, name)) return undefined;
  if (name === SEARCH_TOOL.name) return snapshot.searchesTools ? SEARCH_TOOL : undefined;
  return name === READ_RESULT.name ? READ_RESULT : undefined;
}

/** The tools that the model is offered next, given the calls of the conversation so far. */
export function offeredTools(snapshot: Snapshot, calls: Call[]): Describable[] {
  const reader = (calls.some(({ file }) => file) && builtInNamed(snapshot, READ_RESULT.name)) || [];
  if (!snapshot.searchesTools) return snapshot.tools.map(describable).concat(reader);
  const found = calls.flatMap((call) => call.found ?? []);
  const latest = [...new Set(found.reverse())].slice(0, MAX_FOUND_TOOLS).reverse();
  return [SEARCH_TOOL, ...latest.flatMap((name) => toolNamed(snapshot, name) ?? []).map(describable)].concat(reader);
}
