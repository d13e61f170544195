import { distance } from "fastest-levenshtein";
import { LIMITS } from "../core/limits";
import type { FrozenTool, Snapshot } from "../core/snapshot";
import { identifierOf, wireNameOf } from "./names";

const lookups = new WeakMap<Snapshot, Map<string, FrozenTool>>();

/** Finds one of the snapshot's tools, the only ones that can be called, by any name under which a model saw it. */
export function toolNamed(snapshot: Snapshot, name: string): FrozenTool | undefined {
  let lookup = lookups.get(snapshot);
  if (!lookup) {
    const under = (nameOf: (name: string) => string) =>
      snapshot.tools.map((tool) => [nameOf(tool.name), tool] as const);
    lookup = new Map([...under(identifierOf), ...under(wireNameOf), ...under(String)]);
    lookups.set(snapshot, lookup);
  }
  return lookup.get(name);
}

export function nearestNames({ tools, protocol }: Snapshot, wanted: string): string[] {
  const target = wanted.slice(0, LIMITS.nameLength).toLowerCase();
  return tools
    .map(({ name }) => ({ name, apart: distance(target, name.toLowerCase()) }))
    .sort((a, b) => a.apart - b.apart)
    .slice(0, 5)
    .map(({ name }) => (protocol === "native" ? wireNameOf(name) : identifierOf(name)));
}
