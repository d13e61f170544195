import type { Change, YamlFile } from "../../core/definitions/transfer";
import { invalid } from "../../core/errors";
import { inThread } from "../../platform/threads/pool";
import { digestOf } from "../../store/idempotency";
import type { Stores } from "../../store/stores";
import { addingVersion } from "../publishing/versions";
import { missingLinks, validationProblems } from "./checks";
import { type Compared, changesIn } from "./compare";
import { commitChanges, definitionsEdit, editedMeanwhile, storeRows } from "./edit";
import { THREAD_OPTIONS } from "./export";
import { newAddressesIn, notesOnSigning, warningsOn } from "./exposure";
import { labelOf } from "./items";
import type { Problem } from "./problems";
import { type Publication, publicationsOf } from "./publications";
import { storedItems, storedSecrets, withRows } from "./stored";

export type Request = { files: YamlFile[]; prune: boolean; publish: boolean };

export type ListedChange = { change: Change; subject: string; diff: string };

async function refuseAny(files: YamlFile[], problems: Problem[]): Promise<void> {
  if (problems.length > 0) throw invalid(await inThread("explainProblems", { files, problems }, THREAD_OPTIONS));
}

export async function compareWithStored(stores: Stores, files: YamlFile[], prune: boolean) {
  const stored = await withRows(stores.catalog, await storedItems(stores));
  return inThread("compareFiles", { files, stored, secrets: await storedSecrets(stores), prune }, THREAD_OPTIONS);
}

export const summaryOf = (compared: Compared[], publications: Publication[] = []) => ({
  changes: [
    ...changesIn(compared).map(({ item, change, diff }): ListedChange => ({ change, subject: labelOf(item), diff })),
    ...publications.map(
      ({ agent, version, diff }): ListedChange => ({
        change: "publish",
        subject: `agent "${agent}" as version ${version}`,
        diff,
      }),
    ),
  ],
  unchanged: compared.filter(({ place, change }) => place && !change).length,
});

async function planOf(stores: Stores, { files, prune, publish }: Request) {
  const { catalog } = stores;
  const { compared, problems, notes } = await compareWithStored(stores, files, prune);
  await refuseAny(files, problems);
  await refuseAny(files, await missingLinks(catalog, compared));
  await refuseAny(files, await validationProblems(catalog, compared));
  let publications: Publication[] = [];
  if (publish) {
    // A version names a tool's rows by their id, so even a preview needs that.
    await storeRows(catalog, compared);
    const after = catalog.after(definitionsEdit(catalog, compared));
    publications = await publicationsOf({ ...stores, catalog: after }, compared);
  }
  const summary = summaryOf(compared, publications);
  const warnings = await warningsOn(stores, compared, publications);
  notes.push(...(await notesOnSigning(stores, compared)));
  const digest = digestOf([summary.changes, publications, warnings]);
  const report = { ...summary, warnings, notes, newAddresses: newAddressesIn(stores, compared), digest };
  return { compared, publications, report };
}

export const previewFiles = async (stores: Stores, request: Request) => (await planOf(stores, request)).report;

/**
 * Applies all changes or none. With a preview's `digest`, it fails if the changes differ from that preview. `by` and
 * `note` are for the versions that it publishes.
 */
export async function applyFiles(
  stores: Stores,
  { digest, by, note, ...request }: Request & { digest?: string; by: string; note?: string },
) {
  const { catalog } = stores;
  // The slow checks run before the lock is taken, so that they delay no other edit.
  const { compared, publications, report } = await planOf(stores, request);
  if (digest !== undefined && digest !== report.digest) throw editedMeanwhile("Something");
  if (report.changes.length === 0) return { report, publications };
  if (!request.publish) await storeRows(catalog, compared);
  await commitChanges(stores, compared, async (after) => {
    await refuseAny(request.files, await missingLinks(catalog, compared));
    if (!request.publish) return {};
    const applied = { ...stores, catalog: after };
    if (digestOf(await publicationsOf(applied, compared)) !== digestOf(publications))
      throw editedMeanwhile("What would be published");
    const versions = publications.map(({ agent, version }) =>
      addingVersion(applied, agent, { number: version, by, note }),
    );
    return { along: (await Promise.all(versions)).flat() };
  });
  return { report, publications };
}
