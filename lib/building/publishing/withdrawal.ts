import { ReinsError } from "../../core/errors";
import { digestOf } from "../../store/idempotency";
import type { Stores } from "../../store/stores";
import { checkDependenciesExist } from "./dependencies";
import { findVersion, getVersion, restoring } from "./versions";

// Each change runs as a catalog edit, so that nothing is published or deleted between its checks and its writes.

/** What rolling back to a version would do. It refuses a version that could not run. */
export async function planRollBack(stores: Stores, name: string, number: number) {
  const { db, catalog } = stores;
  const agent = catalog.get("agent", name);
  const { snapshot, withdrawn } = await getVersion(db, agent, number);
  await checkDependenciesExist(stores, number, snapshot);
  const later = await db.version.findMany({
    where: { agentId: agent.id, number: { gt: number }, withdrawn: false },
    select: { number: true },
    orderBy: { number: "asc" },
  });
  const plan = {
    published: (await findVersion(db, agent.id))?.number ?? null,
    withdrawn,
    withdraws: later.map((version) => version.number),
  };
  return { ...plan, digest: digestOf(plan) };
}

/** `seen` is the digest of the plan that the user reviewed. If it is given, a different plan is refused. */
export function rollBack(stores: Stores, name: string, number: number, seen?: string): Promise<void> {
  const { db, catalog } = stores;
  return catalog.edit(async () => {
    const { digest } = await planRollBack(stores, name, number);
    if (seen !== undefined && seen !== digest)
      throw new ReinsError("edited_elsewhere", `The versions of ${name} were changed meanwhile. Look again.`);
    return { along: restoring(db, catalog.get("agent", name).id, number) };
  });
}

export function unpublish({ db, catalog }: Stores, name: string): Promise<void> {
  return catalog.edit(async () => {
    const agent = catalog.get("agent", name);
    await getVersion(db, agent, "published");
    return { along: restoring(db, agent.id, 0) };
  });
}

/** Takes an earlier version out of service, so that callers can no longer ask for it by number. */
export function withdraw({ db, catalog }: Stores, name: string, number: number): Promise<void> {
  return catalog.edit(async () => {
    const agent = catalog.get("agent", name);
    await getVersion(db, agent, number);
    if ((await findVersion(db, agent.id))?.number === number)
      throw new ReinsError("conflict", `Version ${number} is the published one. Roll back or unpublish instead.`);
    return { along: [db.version.updateMany({ where: { agentId: agent.id, number }, data: { withdrawn: true } })] };
  });
}
