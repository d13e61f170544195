import { createHash } from "node:crypto";
import { slugOf } from "../../core/text/unique-name";
import type { Item } from "./items";

/** File systems allow 255 bytes, and a character takes up to four. */
const STEM_LENGTH = 60;

const UNUSABLE_ON_WINDOWS = /^(con|prn|aux|nul|(com|lpt)\p{N}|)$/iu;

const folderOf = ({ kind }: Item) => (kind === "questions" ? "tests" : `${kind}s`);

const ownerOf = (item: Item) => ("agent" in item ? item.agent : item.name);

const stemOf = (name: string) => [...(/^\w[\w-]*$/.test(name) ? name : slugOf(name))].slice(0, STEM_LENGTH).join("");

/** What is the same file on macOS or Windows is the same here. */
const foldedPathOf = (item: Item) =>
  `${folderOf(item)}/${stemOf(ownerOf(item))}`.normalize("NFKD").toLowerCase().toUpperCase();

/** Says which file an item goes in. Names that would share one each get a hash of their own spelling. */
export function fileNamer(all: Item[]): (item: Item) => string {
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
