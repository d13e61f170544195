import { distance } from "fastest-levenshtein";
import { LIMITS } from "../../../core/limits";
import type { Call } from "../../../core/run/run-state";
import type { FrozenTool, Snapshot } from "../../../core/run/snapshot";
import { describable } from "./definitions";
import type { Describable } from "./describe";
import { typeNameOf, wireNameOf } from "./names";
import { READ_RESULT } from "./read-result";
import { SEARCH_TOOL } from "./tool-search";

const lookups = new WeakMap<Snapshot, Map<string, FrozenTool>>();

/** Finds a tool by any name under which a model saw it. Only the snapshot's tools can be called. */
export function toolNamed(snapshot: Snapshot, name: string): FrozenTool | undefined {
  let lookup = lookups.get(snapshot);
  if (!lookup) {
    const under = (nameOf: (tool: FrozenTool) => string) => snapshot.tools.map((tool) => [nameOf(tool), tool] as const);
    lookup = new Map([...under(typeNameOf), ...under(({ name }) => wireNameOf(name)), ...under(({ name }) => name)]);
    lookups.set(snapshot, lookup);
  }
  return lookup.get(name);
}

export function nearestNames({ tools, protocol }: Snapshot, wanted: string): string[] {
  const target = wanted.slice(0, LIMITS.nameLength).toLowerCase();
  return tools
    .map((tool) => ({ tool, apart: distance(target, tool.name.toLowerCase()) }))
    .sort((a, b) => a.apart - b.apart)
    .slice(0, 5)
    .map(({ tool }) => (protocol === "native" ? wireNameOf(tool.name) : typeNameOf(tool)));
}

const MAX_FOUND_TOOLS = 60;

/** Finds a tool that Reins handles itself. An agent's own tool with the same name has priority. */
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
