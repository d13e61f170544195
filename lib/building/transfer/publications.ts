import type { Change as SourceChange } from "../../core/definitions/version";
import { digestOf } from "../../store/idempotency";
import type { Stores } from "../../store/stores";
import { changesBetween } from "../publishing/diff";
import { sourceOf } from "../publishing/source";
import { bindingWarnings } from "../publishing/unfilled-bindings";
import { findVersion, planVersion, sourceOfVersion } from "../publishing/versions";
import type { Compared } from "./compare";

/** A version that an apply adds. `opens` is true if callers had no version before. */
export type Publication = { agent: string; version: number; opens: boolean; diff: string; digest: string };

/** Names the fields and not their values, which may hold a secret. */
function lineOf({ change, kind, name, fields }: SourceChange): string {
  const subject = `${kind} "${name}"`;
  if (change === "changed") return `~${subject}: ${fields.map(({ field }) => field).join(", ")}`;
  return `${change === "added" ? "+" : "-"}${subject}`;
}

/**
 * The files' agents that differ from their published versions. `stores` has the catalog as the apply would leave it, so
 * the diff also shows what would go live although it is not in the files, such as an edited tool with a matching tag.
 */
export async function publicationsOf(stores: Stores, compared: Compared[]): Promise<Publication[]> {
  const { catalog, db } = stores;
  const publications: Publication[] = [];
  for (const agent of compared.flatMap(({ item, place }) => (place && item.kind === "agent" ? item.name : []))) {
    const { current, next } = await planVersion(stores, agent);
    if (!next) continue;
    const before = current ? await sourceOfVersion(db, catalog.get("agent", agent).id, current) : undefined;
    const source = sourceOf(catalog, agent);
    const lines = changesBetween(agent, before, source).map(lineOf);
    const diff = lines.join("\n") || "@@ no field differs, but its prompt or what it refers to does @@";
    publications.push({ agent, version: next, opens: !current, diff, digest: digestOf(source) });
  }
  return publications;
}

/** The bound inputs of the new versions that a channel cannot fill. It reads the stored channels, so it follows the commit. */
export async function unfilledIn(stores: Stores, publications: Publication[]): Promise<string[]> {
  const unfilled: string[] = [];
  for (const { agent, version } of publications) {
    const entry = stores.catalog.find("agent", agent);
    const stored = entry && (await findVersion(stores.db, entry.id, version));
    const warnings = stored ? await bindingWarnings(stores, stored.agentId, stored.snapshot) : [];
    unfilled.push(...warnings.map((warning) => `${agent}: ${warning}`));
  }
  return unfilled;
}
