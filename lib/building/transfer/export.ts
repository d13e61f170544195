import { inThread } from "../../platform/threads/pool";
import type { Catalog } from "../../store/definitions/catalog";
import type { Stores } from "../../store/stores";
import { sourceOf } from "../publishing/source";
import { fileNamer } from "./file-names";
import type { Item } from "./items";
import { storedItems, storedSecrets, withRows } from "./stored";

export const THREAD_TIME = { timeoutMs: 120_000 };

/** The agents with their tools and tests, and likewise the agents that they call. */
function neededBy(catalog: Catalog, named: string[]): (item: Item) => boolean {
  const sources = named.map((name) => sourceOf(catalog, name));
  const agents = new Set([...named, ...sources.flatMap((source) => Object.keys(source.agents))]);
  const tools = new Set(sources.flatMap((source) => Object.keys(source.tools)));
  return (item) => (item.kind === "tool" ? tools.has(item.name) : agents.has("agent" in item ? item.agent : item.name));
}

export async function exportFiles(stores: Stores, { agents, oneFile }: { agents: string[]; oneFile: boolean }) {
  const { catalog } = stores;
  const all = await storedItems(stores);
  const chosen = await withRows(catalog, agents.length > 0 ? all.filter(neededBy(catalog, agents)) : all);
  const pathOf = fileNamer(all);
  const byPath = new Map<string, Item[]>();
  for (const item of chosen) {
    const path = pathOf(item);
    byPath.set(path, [...(byPath.get(path) ?? []), item]);
  }
  const { files, notes } = await inThread(
    "writeFiles",
    { byPath, secrets: storedSecrets(catalog), oneFile },
    THREAD_TIME,
  );
  return {
    files,
    notes,
    others: [...new Set(all.map(pathOf))].filter((path) => !byPath.has(path)),
  };
}
