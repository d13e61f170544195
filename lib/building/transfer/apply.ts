import { randomUUID } from "node:crypto";
import type { Change, YamlFile } from "../../core/definitions/transfer";
import { invalid, ReinsError } from "../../core/errors";
import type { Table } from "../../core/tools/table";
import { inThread } from "../../platform/threads/pool";
import type { Catalog } from "../../store/definitions/catalog";
import type { Edit } from "../../store/definitions/entry";
import { holdersOf } from "../../store/definitions/references";
import { digestOf } from "../../store/idempotency";
import type { Stores } from "../../store/stores";
import { savingQuestions, savingTest } from "../catalog/tests";
import { deletingAgentData } from "../publishing/deletion";
import { missingLinks, validationProblems } from "./checks";
import type { Compared } from "./compare";
import { THREAD_OPTIONS } from "./export";
import { type Item, labelOf } from "./items";
import type { Problem } from "./problems";
import { storedItems, storedSecrets, withRows } from "./stored";

export type Request = { files: YamlFile[]; prune: boolean };

type Changed = Compared & { change: Change };

const changesIn = (compared: Compared[]) => compared.filter((entry): entry is Changed => entry.change !== undefined);

async function refuseAny(files: YamlFile[], problems: Problem[]): Promise<void> {
  if (problems.length > 0) throw invalid(await inThread("explainProblems", { files, problems }, THREAD_OPTIONS));
}

function notesOn(compared: Compared[]): string[] {
  const suites = new Set(compared.flatMap(({ item, place }) => (place && "agent" in item ? item.agent : [])));
  return compared
    .filter(({ item, place, change }) => item.kind === "test" && !place && !change && suites.has(item.agent))
    .map(({ item }) => `The ${labelOf(item)} is not in the files, and is kept.`);
}

async function planOf(stores: Stores, { files, prune }: Request) {
  const { catalog } = stores;
  const stored = await withRows(catalog, await storedItems(stores));
  const input = { files, stored, secrets: storedSecrets(catalog), prune };
  const { compared, problems } = await inThread("compareFiles", input, THREAD_OPTIONS);
  await refuseAny(files, problems);
  await refuseAny(files, await missingLinks(catalog, compared));
  await refuseAny(files, await validationProblems(catalog, compared));
  const changes = changesIn(compared).map(({ item, change, diff }) => ({ change, subject: labelOf(item), diff }));
  const report = {
    changes,
    unchanged: compared.filter(({ place, change }) => place && !change).length,
    notes: notesOn(compared),
    digest: digestOf(changes),
  };
  return { compared, report };
}

export const previewFiles = async (stores: Stores, request: Request) => (await planOf(stores, request)).report;

/** Stores a table tool's rows. They are keyed by their content, so they do no harm if the edit then fails. */
async function withRowsStored({ tables }: Catalog, item: Item): Promise<Item> {
  if (item.kind !== "tool" || item.spec.action.kind !== "table") return item;
  const { action } = item.spec;
  const table = await tables.save(JSON.stringify({ columns: action.columns, rows: item.rows ?? [] } satisfies Table));
  return { ...item, spec: { ...item.spec, action: { ...action, table } } };
}

const editedMeanwhile = (what: string) =>
  new ReinsError("edited_elsewhere", `${what} changed on the server meanwhile. Look at the diff again.`);

function editOf({ catalog, db }: Stores, changes: Changed[]): Edit {
  const { write, remove, along }: Required<Edit> = { write: [], remove: [], along: [] };
  // A new agent's tests are written in the same edit, so its id is chosen here.
  const newIds = new Map<string, string>();
  function idOf(agent: string): string {
    if (!newIds.has(agent)) newIds.set(agent, catalog.find("agent", agent)?.id ?? randomUUID());
    return newIds.get(agent) as string;
  }
  for (const { item, stored, change } of changes) {
    const deleted = change === "delete";
    if (item.kind === "questions") along.push(savingQuestions(db, idOf(item.agent), deleted ? [] : item.spec));
    else if (item.kind === "test") {
      const { name, spec } = item;
      const agentId = idOf(item.agent);
      along.push(deleted ? db.test.deleteMany({ where: { agentId, name } }) : savingTest(db, agentId, name, spec));
    } else if (catalog.find(item.kind, item.name)?.revision !== stored?.revision) {
      throw editedMeanwhile(`The ${labelOf(item)}`);
    } else if (deleted) remove.push(catalog.get(item.kind, item.name));
    else write.push(item.kind === "agent" ? { ...item, newId: idOf(item.name) } : item);
  }
  const touched = new Set([...write, ...remove].filter(({ kind }) => kind === "tool").map(({ name }) => name));
  const held = remove.find(
    (entry) => entry.kind === "agent" && holdersOf(catalog, entry).some(({ holder }) => !touched.has(holder.name)),
  );
  if (held) throw editedMeanwhile(`What calls the agent "${held.name}"`);
  return { write, remove, along: [...along, ...remove.flatMap((entry) => deletingAgentData(db, entry))] };
}

/** Applies all changes or none. With a preview's `digest`, it fails if the changes differ from that preview. */
export async function applyFiles(stores: Stores, { digest, ...request }: Request & { digest?: string }) {
  const { catalog } = stores;
  // The slow checks run before the lock is taken, so that they delay no other edit.
  const { compared, report } = await planOf(stores, request);
  if (digest !== undefined && digest !== report.digest) throw editedMeanwhile("Something");
  const changes = changesIn(compared);
  if (changes.length === 0) return report;
  for (const entry of changes) if (entry.place) entry.item = await withRowsStored(catalog, entry.item);
  await catalog.edit(async () => {
    await refuseAny(request.files, await missingLinks(catalog, compared));
    return editOf(stores, changes);
  });
  return report;
}
