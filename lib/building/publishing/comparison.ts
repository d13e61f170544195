import type { VersionName } from "../../core/definitions/version";
import type { Entry } from "../../store/definitions/catalog";
import type { Stores } from "../../store/stores";
import { changesBetween } from "./diff";
import { predecessorOf } from "./predecessor";
import { testResults } from "./test-results";
import { unwrittenChanges } from "./unwritten-changes";
import { draftOf, findVersion, getVersion, sourceOfVersion } from "./versions";

async function sideOf(stores: Stores, agent: Entry, wanted: VersionName) {
  if (wanted === "draft") return { version: null, ...(await draftOf(stores, agent.name)) };
  const { number, snapshot } = await getVersion(stores.db, agent, wanted);
  return { version: number, snapshot, source: await sourceOfVersion(stores.db, agent.id, number) };
}

/** Left to itself, it compares with what callers got before: for the draft, the published version. */
export async function compare(stores: Stores, name: string, wanted: { from?: VersionName; to: VersionName }) {
  const { db, catalog, snapshots } = stores;
  const agent = catalog.get("agent", name);
  const to = await sideOf(stores, agent, wanted.to);
  const earlier =
    wanted.from ??
    (to.version ? await predecessorOf(stores, agent.id, to.version) : (await findVersion(db, agent.id))?.number);
  const from = earlier ? await sideOf(stores, agent, earlier) : undefined;
  const written = changesBetween(name, from?.source, to.source);
  const unwritten =
    from &&
    unwrittenChanges(await snapshots.load(from.snapshot), await snapshots.load(to.snapshot), written, !to.version);
  return {
    from,
    to,
    changes: [...written, ...(unwritten?.changes ?? [])],
    notes: unwritten?.notes ?? [],
    tests: await testResults(stores.db, name, from?.snapshot, to.snapshot),
  };
}
