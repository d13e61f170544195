// A copy is an export from one project that is applied to another, so the same rules keep secrets from crossing.
import type { ClashChoice } from "../../core/definitions/transfer";
import { invalid, ReinsError } from "../../core/errors";
import { listed } from "../../core/text/words";
import type { Catalog } from "../../store/definitions/catalog";
import type { Write } from "../../store/definitions/entry";
import { toolsOf, usersOf } from "../../store/definitions/references";
import { digestOf } from "../../store/idempotency";
import type { Stores } from "../../store/stores";
import { compareWithStored, summaryOf } from "./apply";
import { missingLinks, validationProblems } from "./checks";
import { type Compared, changesIn } from "./compare";
import { commitChanges, definitionsEdit, editedMeanwhile, storeRows } from "./edit";
import { filesOf, neededBy } from "./export";
import { type Item, isChannel, labelOf, ownerOf } from "./items";
import type { Problem } from "./problems";
import { storedItems } from "./stored";

export type CopyRequest = { name: string; onClash?: ClashChoice };

type Dependency = { kind: "model" | "connection"; name: string };

/** The agent with what it needs. Of its channels only the triggers go along, and they are paused. */
async function filesToCopy(source: Stores, name: string) {
  const all = await storedItems(source);
  const chosen = all.filter(neededBy(source.catalog, [name])).flatMap((item): Item[] => {
    if (!isChannel(item)) return [item];
    return item.kind === "trigger" && item.agent === name ? [{ ...item, spec: { ...item.spec, paused: true } }] : [];
  });
  return (await filesOf(source, chosen, all)).files;
}

/** A trigger that the target has is never replaced, because that would pause it. */
const isClash = ({ item, change }: Compared) => change === "update" && item.kind !== "trigger";

/** Takes out the changes that are not to be made. An agent that is kept also keeps its own tests and triggers. */
function withoutKept(compared: Compared[], onClash?: ClashChoice): Compared[] {
  const kept = compared.filter((entry) => (isClash(entry) ? onClash === "keep" : entry.change === "update"));
  const agents = new Set(kept.flatMap(({ item }) => (item.kind === "agent" ? item.name : [])));
  return compared.flatMap((entry) => {
    const { item, stored, change } = entry;
    if (!change || !(kept.includes(entry) || ("agent" in item && agents.has(item.agent)))) return entry;
    return stored ? { item: stored, diff: "" } : [];
  });
}

function dependenciesOf(compared: Compared[]): Dependency[] {
  const items = changesIn(compared).map(({ item }) => item);
  const models = items.flatMap(({ kind, spec }) => {
    if (kind === "agent") return [spec.model, spec.fallbackModel ?? spec.model];
    return (kind === "test" && spec.expect.rubric?.model) || [];
  });
  const connections = items.flatMap(({ kind, spec }) =>
    kind === "tool" && "connection" in spec.action ? spec.action.connection : [],
  );
  return [
    ...[...new Set(models)].map((name) => ({ kind: "model" as const, name })),
    ...[...new Set(connections)].map((name) => ({ kind: "connection" as const, name })),
  ];
}

/** The writes that share the source's models and connections with the target. */
const sharing = (source: Catalog, target: Catalog, missing: Dependency[]): Write[] =>
  missing.map(({ kind, name }) => {
    const entry = source.get(kind, name);
    const sharedWith = [...new Set([...(entry.sharedWith ?? []), target.projectId])];
    return { ...entry, inProject: entry.projectId, sharing: { sharedWith } };
  });

/**
 * Tags work in both directions: the target's agents may match the copied tools, and a copied agent may match the target's
 * tools. Returns the tools that each agent would have and did not have before.
 */
function gainsIn(source: Catalog, target: Catalog, compared: Compared[]) {
  const after = target.after(definitionsEdit(target, compared));
  return after.list("agent").flatMap(({ name, spec }) => {
    const home = target.find("agent", name) ? target : source;
    const had = new Set(toolsOf(home, home.get("agent", name).spec).map((tool) => tool.name));
    const tools = toolsOf(after, spec).flatMap((tool) => (had.has(tool.name) ? [] : tool.name));
    return tools.length > 0 ? { agent: name, tools } : [];
  });
}

function notesOn(source: Catalog, target: Catalog, compared: Compared[]): string[] {
  const namesakes = dependenciesOf(compared).flatMap(({ kind, name }) => {
    const theirs = target.find(kind, name);
    const differs = theirs && theirs.id !== source.find(kind, name)?.id;
    return differs ? `That project has a ${kind} of its own named "${name}", which the copy uses.` : [];
  });
  const effects = changesIn(compared).flatMap(({ item, change }) => {
    const { kind, name } = item;
    if (kind === "trigger") return `The ${labelOf(item)} is copied paused.`;
    const renamed = kind === "agent" && change === "create" && target.agentCalled(name);
    if (renamed) return `"${name}" is a former name of "${renamed.name}" there. Callers who use it get the copy.`;
    const users = kind === "tool" && change === "update" ? usersOf(target, target.get(kind, name)) : [];
    const names = users.map((user) => `"${user.name}"`);
    return users.length > 0 ? `Replacing the tool "${name}" changes the draft of ${listed(names)} there.` : [];
  });
  return [...namesakes, ...effects];
}

/** Nobody sees a copy's files, so a problem names its agent or tool in place of a line. */
const sentencesOf = (compared: Compared[], problems: Problem[]): string[] =>
  problems.flatMap(({ file, message }) => {
    const { item } = compared.find(({ place }) => place?.file === file) ?? {};
    return item ? `${ownerOf(item)}: ${message}` : [];
  });

async function planCopy(from: Stores, to: Stores, { name, onClash }: CopyRequest) {
  const [source, target] = [from.catalog, to.catalog];
  const files = await filesToCopy(from, name);
  const comparison = await compareWithStored(to, files, false);
  // Something that cannot even be read must not be left out silently.
  const unread = comparison.problems.find(({ file }) => !comparison.compared.some(({ place }) => place?.file === file));
  if (unread) throw invalid(`${files[unread.file]?.path} cannot be copied. ${unread.message}`);
  const compared = withoutKept(comparison.compared, onClash);
  // A test's rubric may name a model that the source has lost too. The checks below report that.
  const missing = dependenciesOf(compared).filter(
    ({ kind, name }) => !target.find(kind, name) && source.find(kind, name),
  );
  const supplied = target.after({ write: sharing(source, target, missing) });
  const problems = [
    ...comparison.problems,
    ...(await missingLinks(supplied, compared)),
    ...(await validationProblems(supplied, compared)),
  ];
  const report = {
    ...summaryOf(compared),
    clashes: comparison.compared.filter(isClash).map(({ item }) => labelOf(item)),
    gains: gainsIn(source, target, compared),
    missing,
    problems: sentencesOf(compared, problems),
    notes: notesOn(source, target, compared),
  };
  return { compared, report: { ...report, digest: digestOf(report) } };
}

/** Without a choice in `onClash`, the clashes are shown as updates, with their diffs. */
export const previewCopy = async (source: Stores, target: Stores, request: CopyRequest) =>
  (await planCopy(source, target, request)).report;

function refuseAny(problems: string[]): void {
  if (problems.length > 0) throw invalid(problems.join("\n"));
}

/** Copies all or nothing. With `share`, the same transaction shares the models and connections that the target lacks. */
export async function copyAgent(
  source: Stores,
  target: Stores,
  { share, digest, ...request }: CopyRequest & { share: boolean; digest?: string },
) {
  const { compared, report } = await planCopy(source, target, request);
  const { changes, clashes, missing, problems } = report;
  if (digest !== undefined && digest !== report.digest) throw editedMeanwhile("Something");
  refuseAny(problems);
  if (clashes.length > 0 && !request.onClash)
    throw new ReinsError(
      "conflict",
      `That project has its own ${listed(clashes, 10)}. Set \`onClash\` to "keep" or "replace".`,
    );
  if (missing.length > 0 && !share) {
    const names = missing.map(({ kind, name }) => `the ${kind} "${name}"`);
    throw invalid(`That project lacks ${listed(names, 10)}. An admin can share what is missing, or add it there.`);
  }
  if (changes.length === 0) return report;
  await storeRows(target.catalog, compared);
  await commitChanges(target, compared, async () => {
    const write = sharing(source.catalog, target.catalog, missing);
    refuseAny(sentencesOf(compared, await missingLinks(target.catalog.after({ write }), compared)));
    return { write };
  });
  return report;
}
