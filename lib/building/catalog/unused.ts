import { setImmediate as nextTurn } from "node:timers/promises";
import type { Tool } from "../../core/definitions/tool";
import { freeze } from "../../engine/runner/freeze";
import { type GlobalStores, inProject } from "../../store/stores";

/** Long enough for a file that was just uploaded to become a tool, and for a snapshot to get its run. */
const GRACE_MS = 24 * 3_600_000;
const PAGE_SIZE = 200;

const tableOf = ({ action }: Tool) => (action.kind === "table" ? [action.table] : []);

function* inPages<Item>(items: Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += PAGE_SIZE) yield items.slice(at, at + PAGE_SIZE);
}

/**
 * The ids of the snapshots and tables that runs, versions, tools or `drafts` use, directly or through an inner agent.
 */
async function idsInUse({ db, definitions, snapshots }: GlobalStores, drafts: string[]): Promise<Set<string>> {
  const holders = [...(await db.run.groupBy({ by: "snapshot" })), ...(await db.version.groupBy({ by: "snapshot" }))];
  const tables = definitions.all("tool").flatMap(({ spec }) => tableOf(spec));
  const specs = await db.job.findMany({ select: { spec: true } });
  const ofJobs = specs.flatMap(({ spec }) => spec.match(/(?<="snapshot":")[\w-]+/g) ?? []);
  const used = new Set([...holders.map(({ snapshot }) => snapshot), ...drafts, ...tables, ...ofJobs]);

  const mayRefer = ['"inner":{"snapshot"', '"kind":"table"'].map((contains) => ({ content: { contains } }));
  const rows = await db.snapshot.findMany({ where: { OR: mayRefer }, select: { hash: true } });
  const referring = new Set(rows.map(({ hash }) => hash));
  // The loop also visits the ids that it adds to the set.
  for (const id of used) {
    for (const tool of referring.has(id) ? (await snapshots.load(id)).tools : []) {
      for (const table of tableOf(tool)) used.add(table);
      if (tool.inner && "snapshot" in tool.inner) used.add(tool.inner.snapshot);
    }
  }
  return used;
}

/** Deletes the snapshots and uploaded tables that have been unused for a day. Storing one again restarts that time. */
export async function deleteUnused(stores: GlobalStores): Promise<void> {
  const { db, definitions } = stores;
  const overdue = { since: { lt: new Date(Date.now() - GRACE_MS) } };
  // Drafts' snapshots are cached in memory, so they must stay. Computing them is slow, so it is done only before
  // deleting.
  const deletes = (await db.unused.count({ where: overdue })) > 0;
  await definitions.refresh();
  const drafts: string[] = [];
  for (const { name, projectId } of deletes ? definitions.all("agent") : [])
    drafts.push(await freeze(inProject(stores, projectId), name));

  const stored = [
    ...(await db.snapshot.findMany({ select: { hash: true } })).map(({ hash }) => hash),
    ...(await db.table.findMany({ select: { id: true } })).map(({ id }) => id),
  ];
  const used = await idsInUse(stores, drafts);
  const marked = new Set((await db.unused.findMany({ select: { id: true } })).map(({ id }) => id));
  for (const ids of inPages([...marked].filter((id) => used.has(id))))
    await db.unused.deleteMany({ where: { id: { in: ids } } });
  for (const ids of inPages(stored.filter((id) => !used.has(id) && !marked.has(id))))
    await db.unused.createMany({ data: ids.map((id) => ({ id, since: new Date() })) });

  while (deletes) {
    const page = await db.unused.findMany({ where: overdue, select: { id: true }, take: PAGE_SIZE });
    if (page.length === 0) return;
    const ids = { in: page.map(({ id }) => id) };
    await db.$transaction([
      db.snapshot.deleteMany({ where: { hash: ids } }),
      db.table.deleteMany({ where: { id: ids } }),
      db.unused.deleteMany({ where: { id: ids } }),
    ]);
    // SQLite blocks the event loop, so let runs continue between pages.
    await nextTurn();
  }
}
