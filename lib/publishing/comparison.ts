import type { VersionName } from "../core/version";
import type { Stores } from "../runner/live-run";
import type { Entry } from "../store/catalog";
import { changesBetween } from "./diff";
import { testResults } from "./test-results";
import { draftOf, findVersion, getVersion, sourceOfVersion } from "./versions";

async function sideOf(stores: Stores, agent: Entry, wanted: VersionName) {
  if (wanted === "draft") return { version: null, ...(await draftOf(stores, agent.name)) };
  const { number, snapshot } = await getVersion(stores.db, agent, wanted);
  return { version: number, snapshot, source: await sourceOfVersion(stores.db, agent.id, number) };
}

/** Left to itself, it compares the draft with the published version, and a version with the one before it. */
export async function compare(stores: Stores, name: string, wanted: { from?: VersionName; to: VersionName }) {
  const agent = stores.catalog.get("agent", name);
  const to = await sideOf(stores, agent, wanted.to);
  const earlier = wanted.from ?? (to.version ? to.version - 1 : (await findVersion(stores.db, agent.id))?.number);
  const from = earlier ? await sideOf(stores, agent, earlier) : undefined;
  return {
    from,
    to,
    changes: changesBetween(name, from?.source, to.source),
    tests: await testResults(stores.db, name, from?.snapshot, to.snapshot),
  };
}
