import { parseJson } from "../../core/json/json";
import type { Stores } from "../../store/stores";
import { findVersion } from "./versions";

type Details = { name: string; to?: string; version?: number };

/**
 * The version that callers got until this one was published, if any. That is the one before it, unless the audit log
 * has a rollback or an unpublishing between the two.
 */
export async function predecessorOf({ db, snapshots }: Stores, agentId: string, number: number) {
  const [before, version] = [
    number > 1 && (await findVersion(db, agentId, number - 1)),
    await findVersion(db, agentId, number),
  ];
  if (!before || !version) return undefined;
  const entries = await db.auditEntry.findMany({
    where: {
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
