import { freeze } from "../catalog/freeze";
import type { Agent } from "../core/definitions/agent";
import { parseJson, stringifyJson } from "../core/json";
import { Refusal } from "../core/refusal";
import { allows, type Principal } from "../core/roles";
import type { Source, VersionName } from "../core/version";
import type { Stores } from "../runner/live-run";
import type { Catalog, Entry } from "../store/catalog";
import type { Database } from "../store/database";
import { sourceOf } from "./source";

type Caller = Pick<Principal, "role" | "agentId">;

/** To whoever is limited to one agent, the others do not exist. */
export function agentFor(catalog: Catalog, { agentId }: Caller, name: string): Entry<"agent"> {
  const agent = catalog.find("agent", name);
  if (!agent || (agentId && agent.id !== agentId)) throw new Refusal("not_found", `There is no agent named "${name}".`);
  return agent;
}

/** Without a number, the version that callers get: the highest that is not withdrawn. */
export const findVersion = (db: Database, agentId: string, number?: number) =>
  db.version.findFirst({
    where: number ? { agentId, number } : { agentId, withdrawn: false },
    omit: { source: true },
    orderBy: { number: "desc" },
  });

export async function sourceOfVersion(db: Database, agentId: string, number: number): Promise<Source> {
  const { source } = await db.version.findUniqueOrThrow({ where: { agentId_number: { agentId, number } } });
  return parseJson(source);
}

/** What a caller's run is made from. Only builders get the draft, or a version that was withdrawn. */
export async function runnable(
  stores: Stores,
  caller: Caller,
  name: string,
  wanted: VersionName,
): Promise<{ agent: string; snapshot: string; version?: number }> {
  const builds = allows(caller.role, "builder");
  const { id } = agentFor(stores.catalog, caller, name);
  if (wanted === "draft") {
    if (!builds) throw new Refusal("forbidden", "Running the draft needs the builder role. Leave out `version`.");
    return { agent: name, snapshot: await freeze(stores, name) };
  }
  const version = await findVersion(stores.db, id, wanted === "published" ? undefined : wanted);
  if (!version)
    throw new Refusal(
      "not_found",
      wanted === "published" ? `${name} is not published.` : `${name} has no version ${wanted}.`,
    );
  if (version.withdrawn && !builds) throw new Refusal("forbidden", `Version ${wanted} of ${name} was withdrawn.`);
  return { agent: name, snapshot: version.snapshot, version: version.number };
}

export type Published = { id: string; name: string; version: number; publishedAt: Date; spec: Agent };

/** The published agents that a caller can reach, or only the one of that name. */
export async function publishedAgents({ db, catalog }: Stores, caller: Caller, name?: string): Promise<Published[]> {
  const agentId = name === undefined ? caller.agentId : agentFor(catalog, caller, name).id;
  const latest = await db.version.groupBy({
    by: ["agentId"],
    where: { agentId, withdrawn: false },
    _max: { number: true },
  });
  const rows = await db.version.findMany({
    where: { OR: latest.map(({ agentId, _max }) => ({ agentId, number: _max.number ?? 0 })) },
  });
  const byId = new Map(rows.map((row) => [row.agentId, row]));
  return catalog.list("agent").flatMap(({ id, name }) => {
    const row = byId.get(id);
    return row
      ? { id, name, version: row.number, publishedAt: row.createdAt, spec: parseJson<Source>(row.source).agent }
      : [];
  });
}

/** Freezes the draft as the next version, which callers get from now on. */
export async function publish(stores: Stores, name: string, by: string, note?: string): Promise<number> {
  const { db, catalog } = stores;
  const agentId = catalog.get("agent", name).id;
  const source = stringifyJson(sourceOf(catalog, name));
  const snapshot = await freeze(stores, name);
  let number = 0;
  // As an edit, so that neither another publishing nor a deletion comes in between.
  await catalog.edit(async () => {
    if (stringifyJson(sourceOf(catalog, name)) !== source)
      throw new Refusal("edited_elsewhere", `${name} was changed while it was being published. Try again.`);
    number = ((await db.version.aggregate({ where: { agentId }, _max: { number: true } }))._max.number ?? 0) + 1;
    return { along: [db.version.createMany({ data: { agentId, number, snapshot, source, by, note } })] };
  });
  return number;
}

/** Makes a version the one that callers get, by withdrawing those after it. With 0, none is left. */
export const restoring = (db: Database, agentId: string, number: number) => [
  db.version.updateMany({ where: { agentId, number: { gt: number } }, data: { withdrawn: true } }),
  db.version.updateMany({ where: { agentId, number }, data: { withdrawn: false } }),
];
