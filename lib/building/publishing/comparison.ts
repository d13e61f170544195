import type { Change, FieldChange, VersionName } from "../../core/definitions/version";
import { parseJson, sameJson } from "../../core/json/json";
import type { Snapshot } from "../../core/run/snapshot";
import type { Entry } from "../../store/definitions/entry";
import type { Stores } from "../../store/stores";
import { changesBetween } from "./diff";
import { testResults } from "./test-results";
import { bindingWarnings } from "./unfilled-bindings";
import { draftOf, findVersion, getVersion, sourceOfVersion } from "./versions";

type Details = { name: string; to?: string; version?: number };

/**
 * The version that was live until this one was published, if any. That is the previous number, unless the audit log
 * shows a rollback or an unpublishing between the two.
 */
async function predecessorOf({ db, catalog, snapshots }: Stores, agentId: string, number: number) {
  const [before, version] = [
    number > 1 && (await findVersion(db, agentId, number - 1)),
    await findVersion(db, agentId, number),
  ];
  if (!before || !version) return undefined;
  const entries = await db.auditEntry.findMany({
    where: {
      projectId: catalog.projectId,
      action: { in: ["versions.rollBack", "versions.unpublish", "agents.rename"] },
      at: { gte: before.createdAt, lte: version.createdAt },
    },
    orderBy: { id: "asc" },
  });
  let { agent } = await snapshots.load(before.snapshot);
  let live: number | undefined = before.number;
  for (const entry of entries) {
    const { name, to, version } = parseJson<Details>(entry.details);
    if (name !== agent) continue;
    if (to) agent = to;
    else live = version;
  }
  return live;
}

const PROMPT_CHANGED = "Reins's own prompt has changed.";

const FIELDS = { name: "agent", system: "system", promptVersion: "promptVersion" } as const;

/**
 * The differences between two snapshots that no edit explains, such as those after an upgrade. If there are `edits`,
 * they change the prompt too, so only a new version of Reins's own prompt is reported.
 */
function implicitChanges(before: Snapshot, after: Snapshot, edits: Change[], isDraft: boolean) {
  const promptNote = isDraft ? `${PROMPT_CHANGED} Publish to use it.` : PROMPT_CHANGED;
  const reworded = before.promptVersion !== after.promptVersion;
  if (edits.length > 0 || sameJson(before, after)) return { changes: [], notes: reworded ? [promptNote] : [] };

  const fields = Object.entries(FIELDS)
    .map(([field, key]): FieldChange => ({ field, before: before[key], after: after[key] }))
    .filter((field) => field.before !== field.after);
  const renamed = before.agent !== after.agent;
  const notes = [
    ...(renamed ? [`The agent was renamed from ${before.agent} to ${after.agent}.`] : []),
    ...(reworded || (!renamed && before.system !== after.system) ? [promptNote] : []),
  ];
  if (notes.length === 0)
    notes.push("No setting differs. Something that it uses was replaced, or Reins prepares it differently now.");
  const change: Change = { kind: "agent", name: after.agent, change: "changed", fields };
  return { changes: fields.length > 0 ? [change] : [], notes };
}

async function sideOf(stores: Stores, agent: Entry, wanted: VersionName) {
  if (wanted === "draft") return { version: null, ...(await draftOf(stores, agent.name)) };
  const { number, snapshot } = await getVersion(stores.db, agent, wanted);
  return { version: number, snapshot, source: await sourceOfVersion(stores.db, agent.id, number) };
}

/**
 * Compares two versions. By default `from` is the version that was live before `to`: for the draft, the published one.
 */
export async function compare(stores: Stores, name: string, wanted: { from?: VersionName; to: VersionName }) {
  const { db, catalog, snapshots } = stores;
  const agent = catalog.get("agent", name);
  const to = await sideOf(stores, agent, wanted.to);
  const earlier =
    wanted.from ??
    (to.version ? await predecessorOf(stores, agent.id, to.version) : (await findVersion(db, agent.id))?.number);
  const from = earlier ? await sideOf(stores, agent, earlier) : undefined;
  const edits = changesBetween(name, from?.source, to.source);
  const implicit =
    from && implicitChanges(await snapshots.load(from.snapshot), await snapshots.load(to.snapshot), edits, !to.version);
  return {
    from,
    to,
    changes: [...edits, ...(implicit?.changes ?? [])],
    notes: implicit?.notes ?? [],
    warnings: await bindingWarnings(stores, agent.id, to.snapshot),
    tests: await testResults(stores.db, stores.catalog.get("agent", name).id, from?.snapshot, to.snapshot),
  };
}
