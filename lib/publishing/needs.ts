import { firstOf } from "../catalog/edits";
import { Refusal } from "../core/refusal";
import type { Reference } from "../core/snapshot";
import type { Stores } from "../runner/live-run";
import type { Catalog, Entry } from "../store/catalog";
import type { Snapshots } from "../store/snapshots";

// A version holds everything but its models and connections, which must therefore outlast it.

type Need = Reference & { kind: "model" | "connection" };

async function needsOf(snapshots: Snapshots, hash: string): Promise<Need[]> {
  const hashes = new Set([hash]);
  const needs: Need[] = [];
  // The loop also visits the inner agents that it adds.
  for (const each of hashes) {
    const { model, fallbackModel, tools } = await snapshots.load(each);
    for (const used of [model, fallbackModel]) if (used) needs.push({ kind: "model", ...used });
    for (const { connection, inner } of tools) {
      if (connection) needs.push({ kind: "connection", ...connection });
      if (inner && "snapshot" in inner) hashes.add(inner.snapshot);
    }
  }
  return needs;
}

const entryFor = (catalog: Catalog, { kind, id, name }: Need): Entry | undefined =>
  catalog.list(kind).find((entry) => entry.id === id) ?? catalog.find(kind, name);

/** The versions that callers can still run, and that would fail without this definition. */
export async function versionsNeeding({ db, catalog, snapshots }: Stores, entry: Entry) {
  if (entry.kind !== "model" && entry.kind !== "connection") return [];
  const agents = new Map(catalog.list("agent").map((agent) => [agent.id, agent]));
  const inService = await db.version.findMany({
    where: { withdrawn: false },
    select: { agentId: true, number: true, snapshot: true },
    orderBy: [{ agentId: "asc" }, { number: "asc" }],
  });
  const needing: { agent: Entry; version: number }[] = [];
  for (const { agentId, number, snapshot } of inService) {
    const agent = agents.get(agentId);
    const needs = await needsOf(snapshots, snapshot);
    if (agent && needs.some((need) => entryFor(catalog, need)?.id === entry.id))
      needing.push({ agent, version: number });
  }
  return needing;
}

export async function checkNoVersionNeeds(stores: Stores, entry: Entry): Promise<void> {
  const needing = (await versionsNeeding(stores, entry)).map(
    ({ agent, version }) => `version ${version} of "${agent.name}"`,
  );
  if (needing.length > 0)
    throw new Refusal(
      "in_use",
      `"${entry.name}" is needed by ${firstOf(needing)}, which callers can still run. Withdraw or unpublish first.`,
    );
}

/** Nothing protects what a withdrawn version needs, so it may be gone by the time that version is restored. */
export async function checkNeedsAreMet({ catalog, snapshots }: Stores, version: number, hash: string): Promise<void> {
  const missing = (await needsOf(snapshots, hash)).find((need) => !entryFor(catalog, need));
  if (missing)
    throw new Refusal(
      "conflict",
      `Version ${version} needs the ${missing.kind} "${missing.name}", which was deleted. Add one of that name first.`,
    );
}
