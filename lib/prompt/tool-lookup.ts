import { distance } from "fastest-levenshtein";
import { LIMITS } from "../core/limits";
import type { FrozenTool, Snapshot } from "../core/snapshot";
import { typeNameOf, wireNameOf } from "./names";

const lookups = new WeakMap<Snapshot, Map<string, FrozenTool>>();

/** Finds one of the snapshot's tools, the only ones that can be called, by any name under which a model saw it. */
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
