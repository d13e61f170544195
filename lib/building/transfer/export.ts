import { createHash } from "node:crypto";
import { slugOf } from "../../core/text/unique-name";
import { inThread } from "../../platform/threads/pool";
import type { Catalog } from "../../store/definitions/catalog";
import type { Stores } from "../../store/stores";
import { sourceOf } from "../publishing/source";
import { type Item, isChannel, ownerOf } from "./items";
import { storedItems, storedSecrets, withRows } from "./stored";

/** File systems allow 255 bytes, and a character takes up to four. */
const STEM_LENGTH = 60;

const UNUSABLE_ON_WINDOWS = /^(con|prn|aux|nul|(com|lpt)\p{N}|)$/iu;

const folderOf = (item: Item) => (isChannel(item) ? "channels" : item.kind === "questions" ? "tests" : `${item.kind}s`);

const stemOf = (name: string) => [...(/^\w[\w-]*$/.test(name) ? name : slugOf(name))].slice(0, STEM_LENGTH).join("");

/** Ignores letter case and Unicode form, as the file systems of macOS and Windows do. */
const foldedPathOf = (item: Item) =>
  `${folderOf(item)}/${stemOf(ownerOf(item))}`.normalize("NFKD").toLowerCase().toUpperCase();

/** Returns a function that gives an item's file. If two names would share a file, each gets a hash as a suffix. */
function fileNamer(all: Item[]): (item: Item) => string {
  const owners = new Map<string, Set<string>>();
  for (const item of all)
    owners.set(foldedPathOf(item), (owners.get(foldedPathOf(item)) ?? new Set()).add(ownerOf(item)));
  return (item) => {
    const stem = stemOf(ownerOf(item));
    const isFree = owners.get(foldedPathOf(item))?.size === 1 && !UNUSABLE_ON_WINDOWS.test(stem);
    const suffix = isFree ? "" : `+${createHash("sha256").update(ownerOf(item)).digest("hex").slice(0, 8)}`;
    return `${folderOf(item)}/${stem}${suffix}.yaml`;
  };
}

export const THREAD_OPTIONS = { timeoutMs: 120_000 };

/** Selects the named agents and the agents that they call, each with its tools, tests and channels. */
export function neededBy(catalog: Catalog, named: string[]): (item: Item) => boolean {
  const sources = named.map((name) => sourceOf(catalog, name));
  const agents = new Set([...named, ...sources.flatMap((source) => Object.keys(source.agents))]);
  const tools = new Set(sources.flatMap((source) => Object.keys(source.tools)));
  return (item) => (item.kind === "tool" ? tools.has(item.name) : agents.has(ownerOf(item)));
}

/** Writes the chosen items as YAML, without secrets. A file's name depends on `all` the items of the project. */
export async function filesOf(stores: Stores, chosen: Item[], all: Item[], oneFile = false) {
  const pathOf = fileNamer(all);
  const byPath = new Map<string, Item[]>();
  for (const item of await withRows(stores.catalog, chosen)) {
    const path = pathOf(item);
    byPath.set(path, [...(byPath.get(path) ?? []), item]);
  }
  const secrets = await storedSecrets(stores);
  return {
    ...(await inThread("writeFiles", { byPath, secrets, oneFile }, THREAD_OPTIONS)),
    others: [...new Set(all.map(pathOf))].filter((path) => !byPath.has(path)),
  };
}

type Selection = { agents: string[]; channels: boolean; oneFile: boolean };

export async function exportFiles(stores: Stores, { agents, channels, oneFile }: Selection) {
  const { catalog } = stores;
  // An audience that nobody chose is left out, so that it does not replace one that was chosen elsewhere.
  const all = (await storedItems(stores)).filter(
    (item) => item.kind !== "audience" || catalog.find("agent", item.agent)?.audience,
  );
  const needed = agents.length > 0 ? all.filter(neededBy(catalog, agents)) : all;
  return filesOf(stores, channels ? needed : needed.filter((item) => !isChannel(item)), all, oneFile);
}
