import { structuredPatch } from "diff";
import type { Change, YamlFile } from "../../core/definitions/transfer";
import { stringifyJson } from "../../core/json/json";
import { fieldsOf } from "./documents";
import { type Item, isChannel, keyOf, labelOf } from "./items";
import { noSuchAgent, type Place, type Problem, within } from "./problems";
import { readFiles } from "./read-files";
import { secretFilter, WITHHELD } from "./withheld";
import { toYaml } from "./yaml";

/** The limit for one item's diff. Only a table's rows or a very large schema come near it. */
const MAX_DIFF_LINES = 2000;

const LOST_SECRET = `holds ${WITHHELD}, and no value is stored for it. Put the secret in a connection, and take it out here.`;

/** `item` is what a file has, or else what is stored. Without a `change` it stays as it is. */
export type Compared = { item: Item; stored?: Item; place?: Place; change?: Change; diff: string };

function diffOf(before: string, after: string): string {
  const hunks =
    before && after && structuredPatch("", "", before, after, "", "", { maxEditLength: MAX_DIFF_LINES })?.hunks;
  const marked = (sign: string, text: string) =>
    text
      .split("\n")
      .slice(0, -1)
      .map((line) => sign + line);
  const lines = hunks
    ? hunks.flatMap((hunk) => ["@@", ...hunk.lines]).slice(1)
    : [...marked("-", before), ...marked("+", after)];
  if (lines.length === 0) return "@@ only a withheld secret differs @@";
  const rest = lines.length > MAX_DIFF_LINES ? [`@@ ${lines.length - MAX_DIFF_LINES} more lines @@`] : [];
  return [...lines.slice(0, MAX_DIFF_LINES), ...rest].join("\n");
}

/** Compares as text, because the model sees the order of a schema's properties. */
const isSame = (a: Item, b: Item) => stringifyJson(fieldsOf(a)) === stringifyJson(fieldsOf(b));

export type Changed = Compared & { change: Change };

export const changesIn = (compared: Compared[]) =>
  compared.filter((entry): entry is Changed => entry.change !== undefined);

/** Whether the item says only what is true of a new agent anyway. */
const isDefault = ({ kind, spec }: Item) =>
  spec === null || (kind === "questions" && spec.length === 0) || (kind === "audience" && spec.kind === "project");

type Input = { files: YamlFile[]; stored: Item[]; secrets: string[]; prune: boolean };

type Comparison = { compared: Compared[]; problems: Problem[]; notes: string[] };

/** Everything in the files, then everything stored that they leave out, each with what applying would do to it. */
export function compareFiles({ files, stored: all, secrets, prune }: Input): Comparison {
  const problems: Problem[] = [];
  const notes: string[] = [];
  const filter = secretFilter(secrets);
  const shown = (item?: Item) => (item ? toYaml(fieldsOf(filter.withhold(item))) : "");
  const deleting = (item: Item): Compared => ({ item, stored: item, change: "delete", diff: diffOf(shown(item), "") });
  const left = new Map(all.map((item) => [keyOf(item), item]));
  const { given, listsTriggers } = readFiles(files, problems);

  const present = given.map(({ item: written, place }): Compared => {
    const stored = left.get(keyOf(written));
    left.delete(keyOf(written));
    if (stored && written.spec === null) return { ...deleting(stored), place };
    const item = filter.restore(written, stored, (path) =>
      problems.push({ ...within(place, ...path), message: `${path.join(".")} ${LOST_SECRET}` }),
    );
    if (stored ? isSame(item, stored) : isDefault(item)) return { item, place, diff: "" };
    return { item, stored, place, change: stored ? "update" : "create", diff: diffOf(shown(stored), shown(item)) };
  });

  const agents = new Set(given.flatMap(({ item }) => (item.kind === "agent" ? item.name : [])));
  // An empty list has no item, so the later checks would let `prune` delete the very agent that it is for.
  for (const [agent, place] of listsTriggers)
    if (!agents.has(agent) && (prune || !all.some(({ kind, name }) => kind === "agent" && name === agent)))
      problems.push({ ...place, message: noSuchAgent(agent) });
  const suites = new Set(given.flatMap(({ item }) => ("agent" in item && !isChannel(item) ? item.agent : [])));
  /** Whether the files have the list that the item would be in. */
  const isListed = (item: Item) =>
    item.kind === "trigger" ? listsTriggers.has(item.agent) : item.kind === "test" && suites.has(item.agent);
  /** Channels that the files say nothing of go only with their agent. */
  const isPruned = (item: Item) =>
    prune && item.kind !== "audience" && (!isChannel(item) || isListed(item) || !agents.has(item.agent));

  const absent = [...left.values()].map((item): Compared => {
    if (isPruned(item)) return deleting(item);
    if (isListed(item) || (prune && item.kind !== "audience"))
      notes.push(`The ${labelOf(item)} is not in the files, and is kept.`);
    return { item, diff: "" };
  });
  return { compared: [...present, ...absent], problems, notes };
}
