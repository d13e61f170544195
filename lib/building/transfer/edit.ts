import { randomUUID } from "node:crypto";
import { deletingLink, linkOf, newToken } from "../../access/chat-links";
import { findTriggerRow, fromRow, savingTrigger } from "../../channels/triggers/store";
import { ReinsError } from "../../core/errors";
import { stringifyJson } from "../../core/json/json";
import type { Table } from "../../core/tools/table";
import type { Statement } from "../../store/database";
import type { Catalog } from "../../store/definitions/catalog";
import type { Edit, Entry, Write } from "../../store/definitions/entry";
import { holdersOf } from "../../store/definitions/references";
import { isWriteConflict, StorageError } from "../../store/errors";
import { takeLock } from "../../store/locks";
import type { Stores } from "../../store/stores";
import { savingQuestions, savingTest } from "../catalog/tests";
import { deletingAgentData } from "../publishing/deletion";
import { type Changed, type Compared, changesIn } from "./compare";
import { labelOf } from "./items";

export const editedMeanwhile = (what: string) =>
  new ReinsError("edited_elsewhere", `${what} changed on the server meanwhile. Look at the diff again.`);

/**
 * Stores the rows of new and changed table tools, and gives the tools their ids. Rows are keyed by their content, so they
 * do no harm if no edit follows.
 */
export async function storeRows({ tables }: Catalog, compared: Compared[]): Promise<void> {
  for (const { item, place } of changesIn(compared)) {
    if (!place || item.kind !== "tool" || item.spec.action.kind !== "table") continue;
    const { action } = item.spec;
    const table: Table = { columns: action.columns, rows: item.rows ?? [] };
    item.spec = { ...item.spec, action: { ...action, table: await tables.save(JSON.stringify(table)) } };
  }
}

/** The changes to agents, tools and audiences. New definitions get their ids here, so that other rows can name them. */
export function definitionsEdit(catalog: Catalog, compared: Compared[]): { write: Write[]; remove: Entry[] } {
  const writes = new Map<string, Write>();
  const remove: Entry[] = [];
  for (const { item, stored, change } of changesIn(compared)) {
    if (item.kind !== "agent" && item.kind !== "tool" && item.kind !== "audience") continue;
    const { name } = item;
    const kind = item.kind === "tool" ? "tool" : "agent";
    const entry = catalog.find(kind, name);
    if (entry?.revision !== stored?.revision) throw editedMeanwhile(`The ${labelOf(item)}`);
    if (change === "delete") remove.push(catalog.get(kind, name));
    else {
      // An agent and its audience are two items, which make one write.
      const key = `${kind}/${name}`;
      const write = writes.get(key) ?? { kind, name, spec: entry?.spec, newId: randomUUID() };
      const part = item.kind === "audience" ? { sharing: { audience: item.spec } } : { spec: item.spec };
      writes.set(key, { ...write, ...part } as Write);
    }
  }
  const write = [...writes.values()];
  const touched = new Set([...write, ...remove].filter(({ kind }) => kind === "tool").map(({ name }) => name));
  const held = remove.find(
    (entry) => entry.kind === "agent" && holdersOf(catalog, entry).some(({ holder }) => !touched.has(holder.name)),
  );
  if (held) throw editedMeanwhile(`What calls the agent "${held.name}"`);
  return { write, remove };
}

/** The statements for an item that an agent has in a table of its own. */
async function statementsFor(stores: Stores, agentId: string, { item, stored, change }: Changed): Promise<Statement[]> {
  const { db } = stores;
  const { name } = item;
  const deleted = change === "delete";
  switch (item.kind) {
    case "questions":
      return [savingQuestions(db, agentId, deleted ? [] : item.spec)];
    case "test":
      return [deleted ? db.test.deleteMany({ where: { agentId, name } }) : savingTest(db, agentId, name, item.spec)];
    case "trigger": {
      const row = await findTriggerRow(db, agentId, name);
      if ((row ? fromRow(row).revision : undefined) !== stored?.revision) throw editedMeanwhile(`The ${labelOf(item)}`);
      if (deleted) return [db.trigger.deleteMany({ where: { agentId, name } })];
      return savingTrigger(stores, { agentId, name, spec: item.spec }, row);
    }
    case "chat": {
      if (deleted) return deletingLink(db, agentId);
      if (Boolean(await linkOf(db, agentId)) !== Boolean(stored)) throw editedMeanwhile(`The ${labelOf(item)}`);
      const spec = stringifyJson(item.spec);
      // Not an upsert, which would turn on again a link that someone has just turned off.
      return [
        stored
          ? db.chatLink.update({ where: { agentId }, data: { spec } })
          : db.chatLink.createMany({ data: { agentId, spec, token: newToken() } }),
      ];
    }
    default:
      return [];
  }
}

/** Adds to the edit that makes the changes, or refuses it. `after` is the catalog as that edit would leave it. */
type Addition = (after: Catalog) => Promise<Pick<Edit, "write" | "along">>;

/** Makes all the changes and the addition in one transaction, or none of them. */
export async function commitChanges(stores: Stores, compared: Compared[], addition: Addition): Promise<void> {
  const { catalog, db } = stores;
  async function plan(): Promise<Edit> {
    const { write, remove } = definitionsEdit(catalog, compared);
    const after = catalog.after({ write, remove });
    const added = await addition(after);
    const along = [takeLock(db, "triggers"), ...remove.flatMap((entry) => deletingAgentData(db, entry))];
    for (const changed of changesIn(compared)) {
      const agent = "agent" in changed.item && after.find("agent", changed.item.agent);
      if (agent) along.push(...(await statementsFor(stores, agent.id, changed)));
    }
    return { write: [...write, ...(added.write ?? [])], remove, along: [...along, ...(added.along ?? [])] };
  }
  await catalog.edit(plan).catch((error) => {
    // Triggers and chat links are saved without the catalog's lock, so their statements fail if one has just changed.
    throw error instanceof StorageError && isWriteConflict(error) ? editedMeanwhile("A trigger or chat link") : error;
  });
}
