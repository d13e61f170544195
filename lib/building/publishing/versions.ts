import { createHash } from "node:crypto";
import type { Agent } from "../../core/definitions/agent";
import type { Source, VersionName } from "../../core/definitions/version";
import { ReinsError } from "../../core/errors";
import { parseJson, sameJson, stringifyJson } from "../../core/json/json";
import { allows, type Principal } from "../../core/roles";
import { freeze, snapshotOf } from "../../engine/runner/freeze";
import type { Database } from "../../store/database";
import type { Catalog, Entry } from "../../store/definitions/catalog";
import type { Stores } from "../../store/stores";
import { sourceOf } from "./source";

type Caller = Pick<Principal, "role" | "agentId">;

/** To whoever is limited to one agent, the others do not exist. */
export function agentFor(catalog: Catalog, { agentId }: Caller, name: string): Entry<"agent"> {
  const agent = catalog.agentCalled(name);
  if (!agent || (agentId && agent.id !== agentId))
    throw new ReinsError("not_found", `There is no agent named "${name}".`);
  return agent;
}

/** Without a number, the version that callers get: the highest that is not withdrawn. */
export const findVersion = (db: Database, agentId: string, number?: number) =>
  db.version.findFirst({
    where: number ? { agentId, number } : { agentId, withdrawn: false },
    omit: { source: true },
    orderBy: { number: "desc" },
  });

export async function getVersion(db: Database, { id, name }: Entry, wanted: number | "published") {
  const version = await findVersion(db, id, wanted === "published" ? undefined : wanted);
  if (version) return version;
  throw new ReinsError(
    "not_found",
    wanted === "published" ? `${name} is not published.` : `${name} has no version ${wanted}.`,
  );
}

export async function sourceOfVersion(db: Database, agentId: string, number: number): Promise<Source> {
  const { source } = await db.version.findUniqueOrThrow({ where: { agentId_number: { agentId, number } } });
  return parseJson(source);
}

/** What a caller's run is made from. Only builders get the draft, or a version that was withdrawn. */
export async function snapshotToRun(
  stores: Stores,
  caller: Caller,
  name: string,
  wanted: VersionName,
): Promise<{ snapshot: string; version?: number }> {
  const builds = allows(caller.role, "builder");
  const agent = agentFor(stores.catalog, caller, name);
  if (wanted === "draft") {
    if (!builds) throw new ReinsError("forbidden", "Running the draft needs the builder role. Leave out `version`.");
    return { snapshot: await freeze(stores, agent.name) };
  }
  const version = await getVersion(stores.db, agent, wanted);
  if (version.withdrawn && !builds) throw new ReinsError("forbidden", `Version ${wanted} of ${name} was withdrawn.`);
  return { snapshot: version.snapshot, version: version.number };
}

export type Published = {
  id: string;
  name: string;
  version: number;
  publishedAt: Date;
  spec: Pick<Agent, "description" | "suggestions">;
};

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
    omit: { source: true },
  });
  const byId = new Map(rows.map((row) => [row.agentId, row]));
  return catalog.list("agent").flatMap(({ id, name }) => {
    const row = byId.get(id);
    return row
      ? { id, name, version: row.number, publishedAt: row.createdAt, spec: parseJson<Published["spec"]>(row.profile) }
      : [];
  });
}

/** The draft as it would be published. Its `digest` changes with anything that a version would hold. */
export async function draftOf(stores: Stores, name: string) {
  const source = sourceOf(stores.catalog, name);
  const snapshot = await freeze(stores, name);
  const digest = createHash("sha256").update(snapshot).update(stringifyJson(source)).digest("base64url");
  return { source, snapshot, digest };
}

/** Whether the draft differs from a version. This runs after every edit, so it stores no snapshot. */
export async function hasChanged(
  stores: Stores,
  name: string,
  { agentId, number, snapshot }: { agentId: string; number: number; snapshot: string },
): Promise<boolean> {
  if (!sameJson(await sourceOfVersion(stores.db, agentId, number), sourceOf(stores.catalog, name))) return true;
  return !sameJson(await stores.snapshots.load(snapshot), await snapshotOf(stores, name));
}

/**
 * Stores the draft as the next version, which callers get from now on. An unchanged draft keeps its version number.
 * `seen` is the digest of the draft that the user reviewed: if it is given, a different draft is refused.
 */
export async function publish(stores: Stores, name: string, by: string, note?: string, seen?: string): Promise<number> {
  const { db, catalog } = stores;
  let number = 0;
  // The edit's lock keeps other edits, publishing and deletion out until the version is written.
  await catalog.edit(async () => {
    const agentId = catalog.get("agent", name).id;
    const { source, snapshot, digest } = await draftOf(stores, name);
    if (seen !== undefined && seen !== digest)
      throw new ReinsError("edited_elsewhere", `${name} was changed since you saw its diff. Look again, then publish.`);
    const current = await findVersion(db, agentId);
    if (current && !(await hasChanged(stores, name, current))) {
      number = current.number;
      return {};
    }
    number = ((await db.version.aggregate({ where: { agentId }, _max: { number: true } }))._max.number ?? 0) + 1;
    const { description, suggestions } = source.agent;
    const profile = stringifyJson({ description, suggestions });
    const data = { agentId, number, snapshot, profile, source: stringifyJson(source), by, note };
    return { along: [db.version.createMany({ data })] };
  });
  return number;
}

/** The statements that make a version live, by withdrawing all later versions. With 0, every version is withdrawn. */
export const restoring = (db: Database, agentId: string, number: number) => [
  db.version.updateMany({ where: { agentId, number: { gt: number } }, data: { withdrawn: true } }),
  db.version.updateMany({ where: { agentId, number }, data: { withdrawn: false } }),
];
