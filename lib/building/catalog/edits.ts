import type { Kind, Specs } from "../../core/definitions/kinds";
import { withoutTags, withTags } from "../../core/definitions/tag-filter";
import { ReinsError } from "../../core/errors";
import { defaultConfirmText } from "../../core/run/approvals";
import { listed } from "../../core/text/words";
import type { Catalog } from "../../store/definitions/catalog";
import type { Edit, Entry } from "../../store/definitions/entry";
import { checkLinks, holdersOf } from "../../store/definitions/references";
import { checkToolName } from "./checks";

// Each function plans an edit for Catalog.edit, or refuses it.

/**
 * With a `revision`, saving fails unless that revision is the stored one. Revision 0 means that the name must be free.
 */
export function saving<K extends Kind>(
  catalog: Catalog,
  kind: K,
  name: string,
  spec: Specs[K],
  revision?: number,
): Edit {
  const stored = catalog.find(kind, name);
  if (revision === 0 && stored) throw nameTaken(kind, name);
  if (revision && revision !== stored?.revision) {
    throw new ReinsError(
      "edited_elsewhere",
      `"${name}" was ${stored ? "changed" : "renamed or deleted"} elsewhere since you opened it.`,
    );
  }
  if (kind === "tool") checkToolName(name);
  checkLinks(catalog, { kind, name, spec });
  return { write: [{ kind, name, spec }] };
}

/**
 * The spec for a new name. The default confirmation text contains the tool's name, so a stored copy of it changes too.
 */
export const specForName = ({ name, spec }: Entry, to: string): Entry["spec"] =>
  "confirm" in spec && spec.confirm === defaultConfirmText(name) ? { ...spec, confirm: defaultConfirmText(to) } : spec;

export function duplicating(catalog: Catalog, kind: Kind, name: string, to: string): Edit {
  // A copy would keep the secret after the sharing has ended.
  catalog.checkOwn(catalog.get(kind, name));
  const spec = specForName(catalog.get(kind, name), to);
  // The copy has no `source`, so that a later import updates only the original.
  return saving(catalog, kind, to, "source" in spec ? { ...spec, source: undefined } : spec, 0);
}

export function removing(catalog: Catalog, kind: Kind, name: string): Edit {
  const entry = catalog.get(kind, name);
  const holders = holdersOf(catalog, entry).map(({ holder }) => `the ${holder.kind} "${holder.name}"`);
  if (holders.length === 0) return { remove: [entry] };
  throw new ReinsError("in_use", `"${name}" is used by ${listed(holders, 10)}. Change or delete those first.`);
}

export function retagging(catalog: Catalog, names: string[], add: string[], remove: string[]): Edit {
  const tools = [...new Set(names)].map((name) => catalog.get("tool", name));
  return {
    write: tools.map((tool) => ({
      ...tool,
      spec: { ...tool.spec, tags: withTags(withoutTags(tool.spec.tags, remove), add) },
    })),
  };
}

export const nameTaken = (kind: Kind, name: string) =>
  new ReinsError("conflict", `There is already ${kind === "agent" ? "an" : "a"} ${kind} named "${name}".`);
