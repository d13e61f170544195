import { ReinsError } from "../../core/errors";
import type { Reference, Snapshot } from "../../core/run/snapshot";
import { listed } from "../../core/text/words";
import type { Catalog } from "../../store/definitions/catalog";
import type { Entry } from "../../store/definitions/entry";
import { withInnerSnapshots } from "../../store/runs/snapshots";
import type { Stores } from "../../store/stores";

// A version contains a copy of everything except its models and connections, so those must not be deleted while it can
// run.

type Dependency = Reference & { kind: "model" | "connection" };

const dependenciesOf = (snapshots: Snapshot[]): Dependency[] =>
  snapshots.flatMap(({ model, fallbackModel, tools }) => [
    ...[model, fallbackModel].flatMap((used) => (used ? { kind: "model" as const, ...used } : [])),
    ...tools.flatMap(({ connection }) => (connection ? { kind: "connection" as const, ...connection } : [])),
  ]);

const entryFor = (catalog: Catalog, { kind, id, name }: Dependency): Entry | undefined =>
  catalog.withId(kind, id) ?? catalog.find(kind, name);

const uses = (catalog: Catalog, snapshots: Snapshot[], { id }: Entry) =>
  dependenciesOf(snapshots).some((dependency) => entryFor(catalog, dependency)?.id === id) ||
  snapshots.some(({ agentId, tools }) => agentId === id || tools.some((tool) => tool.id === id));

/** The versions that callers can still run, and that use this definition or a copy of it. */
export async function versionsUsing({ db, catalog, snapshots }: Stores, entry: Entry) {
  const agents = new Map(catalog.list("agent").map((agent) => [agent.id, agent]));
  const inService = await db.version.findMany({
    where: { withdrawn: false },
    select: { agentId: true, number: true, snapshot: true },
    orderBy: [{ agentId: "asc" }, { number: "asc" }],
  });
  const dependents: { agent: Entry; version: number }[] = [];
  for (const { agentId, number, snapshot } of inService) {
    const agent = agents.get(agentId);
    if (agent && uses(catalog, await withInnerSnapshots(snapshots, snapshot), entry))
      dependents.push({ agent, version: number });
  }
  return dependents;
}

export async function checkNoVersionDependsOn(stores: Stores, entry: Entry): Promise<void> {
  if (entry.kind !== "model" && entry.kind !== "connection") return;
  const dependents = (await versionsUsing(stores, entry)).map(
    ({ agent, version }) => `version ${version} of "${agent.name}"`,
  );
  if (dependents.length > 0)
    throw new ReinsError(
      "in_use",
      `"${entry.name}" is needed by ${listed(dependents, 10)}, which callers can still run. Withdraw or unpublish first.`,
    );
}

/** The dependencies of a withdrawn version can be deleted, so they must be checked before the version is restored. */
export async function checkDependenciesExist(
  { catalog, snapshots }: Stores,
  version: number,
  hash: string,
): Promise<void> {
  const missing = dependenciesOf(await withInnerSnapshots(snapshots, hash)).find(
    (dependency) => !entryFor(catalog, dependency),
  );
  if (missing)
    throw new ReinsError(
      "conflict",
      `Version ${version} needs the ${missing.kind} "${missing.name}", which was deleted. Add one of that name first.`,
    );
}
