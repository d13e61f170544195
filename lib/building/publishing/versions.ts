import { createHash } from "node:crypto";
import type { Source } from "../../core/definitions/version";
import { ReinsError } from "../../core/errors";
import { parseJson, sameJson, stringifyJson } from "../../core/json/json";
import { freeze, snapshotOf } from "../../engine/runner/freeze";
import type { Database } from "../../store/database";
import type { Entry } from "../../store/definitions/entry";
import type { Stores } from "../../store/stores";
import { sourceOf } from "./source";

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

/** The published version, and the number that publishing the draft would give it. An unchanged draft gets no `next`. */
export async function planVersion(stores: Stores, name: string): Promise<{ current?: number; next?: number }> {
  const { db, catalog } = stores;
  const agentId = catalog.get("agent", name).id;
  const current = await findVersion(db, agentId);
  if (current && !(await hasChanged(stores, name, current))) return { current: current.number };
  const { _max } = await db.version.aggregate({ where: { agentId }, _max: { number: true } });
  return { current: current?.number, next: (_max.number ?? 0) + 1 };
}

/** The statements that store the draft as a version. They belong in a catalog edit. */
export async function addingVersion(
  stores: Stores,
  name: string,
  version: { number: number; by: string; note?: string },
) {
  const agentId = stores.catalog.get("agent", name).id;
  const { source, snapshot } = await draftOf(stores, name);
  const { description, suggestions } = source.agent;
  const profile = stringifyJson({ description, suggestions });
  const data = { ...version, agentId, snapshot, profile, source: stringifyJson(source) };
  return [stores.db.version.createMany({ data })];
}

/**
 * Stores the draft as the next version, which callers get from now on. An unchanged draft keeps its version number.
 * `seen` is the digest of the draft that the user reviewed: if it is given, a different draft is refused.
 */
export async function publish(stores: Stores, name: string, by: string, note?: string, seen?: string): Promise<number> {
  let number = 0;
  // The edit's lock keeps other edits, publishing and deletion out until the version is written.
  await stores.catalog.edit(async () => {
    if (seen !== undefined && seen !== (await draftOf(stores, name)).digest)
      throw new ReinsError("edited_elsewhere", `${name} was changed since you saw its diff. Look again, then publish.`);
    const { current = 0, next } = await planVersion(stores, name);
    number = next ?? current;
    return next ? { along: await addingVersion(stores, name, { number, by, note }) } : {};
  });
  return number;
}

/** The statements that make a version live, by withdrawing all later versions. With 0, every version is withdrawn. */
export const restoring = (db: Database, agentId: string, number: number) => [
  db.version.updateMany({ where: { agentId, number: { gt: number } }, data: { withdrawn: true } }),
  db.version.updateMany({ where: { agentId, number }, data: { withdrawn: false } }),
];
