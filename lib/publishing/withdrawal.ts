import { Refusal } from "../core/refusal";
import type { Stores } from "../runner/live-run";
import { checkNeedsAreMet } from "./needs";
import { findVersion, getVersion, restoring } from "./versions";

// Each is an edit, so that neither a publishing nor a deletion comes between its checks and its writes.

export function rollBack(stores: Stores, name: string, number: number): Promise<void> {
  const { db, catalog } = stores;
  return catalog.edit(async () => {
    const agent = catalog.get("agent", name);
    await checkNeedsAreMet(stores, number, (await getVersion(db, agent, number)).snapshot);
    return { along: restoring(db, agent.id, number) };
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
      throw new Refusal("conflict", `Version ${number} is the published one. Roll back or unpublish instead.`);
    return { along: [db.version.updateMany({ where: { agentId: agent.id, number }, data: { withdrawn: true } })] };
  });
}
