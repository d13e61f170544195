import type { Change, YamlFile } from "../../core/definitions/transfer";
import { invalid, ReinsError } from "../../core/errors";
import type { Table } from "../../core/tools/table";
import { inThread } from "../../platform/threads/pool";
import type { Catalog, Edit } from "../../store/definitions/catalog";
import { holdersOf } from "../../store/definitions/references";
import { digestOf } from "../../store/idempotency";
import type { Stores } from "../../store/stores";
import { deletingAgentData } from "../catalog/agent-data";
import { savingQuestions, savingTest } from "../catalog/tests";
import { misfits, missingLinks } from "./checks";
import type { Compared } from "./compare";
import { THREAD_TIME } from "./export";
import { type Item, labelOf } from "./items";
import type { Problem } from "./problems";
import { storedItems, storedSecrets, withRows } from "./stored";

export type Request = { files: YamlFile[]; prune: boolean };

type Changed = Compared & { change: Change };

const changesIn = (compared: Compared[]) => compared.filter((entry): entry is Changed => entry.change !== undefined);

async function refuseAny(files: YamlFile[], problems: Problem[]): Promise<void> {
  if (problems.length > 0) throw invalid(await inThread("explainProblems", { files, problems }, THREAD_TIME));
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
  const order = { files, stored, secrets: storedSecrets(catalog), prune };
  const { compared, problems } = await inThread("compareFiles", order, THREAD_TIME);
  await refuseAny(files, problems);
  await refuseAny(files, await missingLinks(catalog, compared));
  await refuseAny(files, await misfits(catalog, compared));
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

/** Rows are stored by content, so those of an edit that then fails do no harm. */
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
  for (const { item, stored, change } of changes) {
    const deleted = change === "delete";
    if (item.kind === "questions") along.push(savingQuestions(db, item.agent, deleted ? [] : item.spec));
    else if (item.kind === "test") {
      const { agent, name, spec } = item;
      along.push(deleted ? db.test.deleteMany({ where: { agent, name } }) : savingTest(db, agent, name, spec));
    } else if (catalog.find(item.kind, item.name)?.revision !== stored?.revision) {
      throw editedMeanwhile(`The ${labelOf(item)}`);
    } else if (deleted) remove.push(catalog.get(item.kind, item.name));
    else write.push(item);
  }
  const touched = new Set([...write, ...remove].filter(({ kind }) => kind === "tool").map(({ name }) => name));
  const held = remove.find(
    (entry) => entry.kind === "agent" && holdersOf(catalog, entry).some(({ holder }) => !touched.has(holder.name)),
  );
  if (held) throw editedMeanwhile(`What calls the agent "${held.name}"`);
  return { write, remove, along: [...along, ...remove.flatMap((entry) => deletingAgentData(db, entry))] };
}

/** Makes every change or none. With a preview's `digest`, only if they are still the changes that it showed. */
export async function applyFiles(stores: Stores, { digest, ...request }: Request & { digest?: string }) {
  const { catalog } = stores;
  // The slow checks come first, so that they keep no other edit waiting.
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
