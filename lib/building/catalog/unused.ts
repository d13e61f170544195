import { setImmediate as nextTurn } from "node:timers/promises";
import type { Tool } from "../../core/definitions/tool";
import { freeze } from "../../engine/runner/freeze";
import type { Database } from "../../store/database";
import type { Catalog } from "../../store/definitions/catalog";
import type { Snapshots } from "../../store/runs/snapshots";

type Stores = { db: Database; catalog: Catalog; snapshots: Snapshots };

/** Long enough for a file that was just uploaded to become a tool, and for a snapshot to get its run. */
const GRACE_MS = 24 * 3_600_000;
const AT_A_TIME = 200;

const tableOf = ({ action }: Tool) => (action.kind === "table" ? [action.table] : []);

function* inPages<Item>(items: Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += AT_A_TIME) yield items.slice(at, at + AT_A_TIME);
}

/** The snapshots and tables that runs, versions, tools or `drafts` need, also through the agents that they call. */
async function idsInUse({ db, catalog, snapshots }: Stores, drafts: string[]): Promise<Set<string>> {
  const holders = [...(await db.run.groupBy({ by: "snapshot" })), ...(await db.version.groupBy({ by: "snapshot" }))];
  const tables = catalog.list("tool").flatMap(({ spec }) => tableOf(spec));
  const used = new Set([...holders.map(({ snapshot }) => snapshot), ...drafts, ...tables]);

  const mayRefer = ['"inner":{"snapshot"', '"kind":"table"'].map((contains) => ({ content: { contains } }));
  const rows = await db.snapshot.findMany({ where: { OR: mayRefer }, select: { hash: true } });
  const referring = new Set(rows.map(({ hash }) => hash));
  // Iteration reaches what is added.
  for (const id of used) {
    for (const tool of referring.has(id) ? (await snapshots.load(id)).tools : []) {
      for (const table of tableOf(tool)) used.add(table);
      if (tool.inner && "snapshot" in tool.inner) used.add(tool.inner.snapshot);
    }
  }
  return used;
}

/** Deletes the snapshots and uploaded tables that nothing has referred to for a day. Storing one again restarts its day. */
export async function deleteUnused(stores: Stores): Promise<void> {
  const { db, catalog } = stores;
  const overdue = { since: { lt: new Date(Date.now() - GRACE_MS) } };
  // A draft's snapshot is remembered in memory. Working it out takes a while, so it is done only before deleting.
  const deletes = (await db.unused.count({ where: overdue })) > 0;
  await catalog.refresh();
  const drafts: string[] = [];
  for (const { name } of deletes ? catalog.list("agent") : []) drafts.push(await freeze(stores, name));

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
    const page = await db.unused.findMany({ where: overdue, select: { id: true }, take: AT_A_TIME });
    if (page.length === 0) return;
    const ids = { in: page.map(({ id }) => id) };
    await db.$transaction([
      db.snapshot.deleteMany({ where: { hash: ids } }),
      db.table.deleteMany({ where: { id: ids } }),
      db.unused.deleteMany({ where: { id: ids } }),
    ]);
    // SQLite blocks while it works, so runs get their turn in between.
    await nextTurn();
  }
}
