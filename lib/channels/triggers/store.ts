import { randomBytes } from "node:crypto";
import type { Trigger } from "../../core/definitions/trigger";
import { invalid, ReinsError } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { Actor } from "../../core/run/events";
import type { Trigger as Row } from "../../generated/prisma/client";
import type { Queries, Statement } from "../../store/database";
import { newId } from "../../store/database";
import type { Catalog } from "../../store/definitions/catalog";
import { withLock } from "../../store/locks";
import type { Stores } from "../../store/stores";
import type { Vault } from "../../store/vault";

const TRIGGERS_PER_AGENT = 100;

export type TriggerName = { agent: string; name: string };

/** `secret` is the part of a webhook's address that cannot be guessed, encrypted. */
export type StoredTrigger<Spec extends Trigger = Trigger> = Omit<Row, "spec"> & {
  spec: Spec;
  secret?: string;
  revision: number;
};

export function fromRow(row: Row): StoredTrigger {
  const { secret, revision = 1, ...spec } = parseJson<Trigger & { secret?: string; revision?: number }>(row.spec);
  return { ...row, spec, secret, revision };
}

export const actorFor = ({ id, name }: StoredTrigger): Actor => ({ id: `trigger:${id}`, name });

const newSecret = (vault: Vault) => vault.seal(randomBytes(24).toString("base64url"));

type Lookup = { db: Queries; catalog: Catalog };

export const findTriggerRow = (db: Queries, agentId: string, name: string) =>
  db.trigger.findUnique({ where: { agentId_name: { agentId, name } } });

export async function getTrigger({ db, catalog }: Lookup, { agent, name }: TriggerName): Promise<StoredTrigger> {
  const row = await findTriggerRow(db, catalog.get("agent", agent).id, name);
  if (!row) throw new ReinsError("not_found", `${agent} has no trigger named "${name}".`);
  return fromRow(row);
}

/** Returns undefined to keep the stored due time, so that editing the message neither loses nor repeats a firing. */
async function dueAtAfter(spec: Trigger, former?: Trigger): Promise<Date | null | undefined> {
  if (spec.kind !== "schedule" || spec.paused) return null;
  const unchanged =
    former?.kind === "schedule" && !former.paused && former.cron === spec.cron && former.timeZone === spec.timeZone;
  return unchanged ? undefined : (await import("./cron")).nextTime(spec);
}

export async function checkTrigger(spec: Trigger): Promise<void> {
  if (spec.kind === "schedule") (await import("./cron")).describeSchedule(spec);
}

export function checkTriggerCount(count: number): void {
  if (count > TRIGGERS_PER_AGENT) throw invalid(`An agent can have at most ${TRIGGERS_PER_AGENT} triggers.`);
}

/**
 * The statements that store a trigger. A webhook keeps its address. They fail if `row`, which is the stored trigger, has
 * changed since it was read, so that a replaced address never comes back.
 */
export async function savingTrigger(
  { db, vault }: { db: Queries; vault: Vault },
  { agentId, name, spec }: Pick<StoredTrigger, "agentId" | "name" | "spec">,
  row: Row | null,
): Promise<Statement[]> {
  const former = row && fromRow(row);
  const secret = spec.kind === "webhook" ? (former?.secret ?? newSecret(vault)) : undefined;
  const data = {
    kind: spec.kind,
    spec: stringifyJson({ ...spec, secret, revision: (former?.revision ?? 0) + 1 }),
    dueAt: await dueAtAfter(spec, former?.spec),
  };
  return [
    row
      ? db.trigger.update({ where: { id: row.id, spec: row.spec }, data })
      : db.trigger.createMany({ data: { id: newId(), agentId, name, ...data } }),
  ];
}

// The two functions below take the lock, so that they cannot overlap with each other or with deleting the agent.

/** With a `revision`, only that revision is replaced. Revision 0 means that the name must be unused. */
export async function saveTrigger(
  stores: Stores,
  target: TriggerName,
  spec: Trigger,
  revision?: number,
): Promise<void> {
  const { catalog, vault } = stores;
  await checkTrigger(spec);
  await withLock(stores.db, "triggers", async (db) => {
    const agentId = catalog.get("agent", target.agent).id;
    // The catalog may not know yet that another process has deleted the agent.
    if (!(await db.definition.count({ where: { id: agentId } })))
      throw new ReinsError("not_found", `There is no agent named "${target.agent}".`);
    const row = await findTriggerRow(db, agentId, target.name);
    const former = row && fromRow(row);
    if (revision === 0 && former)
      throw new ReinsError("conflict", `${target.agent} already has a trigger named "${target.name}".`);
    if (revision && revision !== former?.revision)
      throw new ReinsError(
        "edited_elsewhere",
        `"${target.name}" was ${former ? "changed" : "deleted"} elsewhere since you opened it.`,
      );
    if (!former) checkTriggerCount((await db.trigger.count({ where: { agentId } })) + 1);
    for (const statement of await savingTrigger({ db, vault }, { agentId, name: target.name, spec }, row))
      await statement;
  });
}

export const replaceAddress = (stores: Stores, target: TriggerName): Promise<void> =>
  withLock(stores.db, "triggers", async (db) => {
    const { id, spec, revision } = await getTrigger({ db, catalog: stores.catalog }, target);
    if (spec.kind !== "webhook") throw invalid(`"${target.name}" is a schedule, which has no address.`);
    const data = { spec: stringifyJson({ ...spec, revision, secret: newSecret(stores.vault) }) };
    await db.trigger.updateMany({ where: { id }, data });
  });
