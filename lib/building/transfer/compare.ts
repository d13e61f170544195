import { structuredPatch } from "diff";
import type { Change, YamlFile } from "../../core/definitions/transfer";
import { stringifyJson } from "../../core/json/json";
import { fieldsOf } from "./documents";
import { type Item, keyOf } from "./items";
import { type Place, type Problem, within } from "./problems";
import { readFiles } from "./read-files";
import { secretFilter, WITHHELD } from "./withheld";
import { toYaml } from "./yaml";

/** The limit for one item's diff. Only a table's rows or a very large schema come near it. */
const MAX_DIFF_LINES = 2000;

const LOST_SECRET = `holds ${WITHHELD}, and this server has no value for it. Put the secret in a connection, and take it out here.`;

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

const isEmpty = (item: Item) => item.kind === "questions" && item.spec.length === 0;

type Input = { files: YamlFile[]; stored: Item[]; secrets: string[]; prune: boolean };

/** Everything in the files, then everything stored that they leave out, each with what applying would do to it. */
export function compareFiles({ files, stored: all, secrets, prune }: Input): {
  compared: Compared[];
  problems: Problem[];
} {
  const problems: Problem[] = [];
  const filter = secretFilter(secrets);
  const shown = (item?: Item) => (item ? toYaml(fieldsOf(filter.withhold(item))) : "");
  const left = new Map(all.map((item) => [keyOf(item), item]));

  const given = readFiles(files, problems).map(({ item: written, place }): Compared => {
    const stored = left.get(keyOf(written));
    left.delete(keyOf(written));
    const item = filter.restore(written, stored, (path) =>
      problems.push({ ...within(place, ...path), message: `${path.join(".")} ${LOST_SECRET}` }),
    );
    if (stored ? isSame(item, stored) : isEmpty(item)) return { item, place, diff: "" };
    return { item, stored, place, change: stored ? "update" : "create", diff: diffOf(shown(stored), shown(item)) };
  });
  const absent = [...left.values()].map(
    (item): Compared =>
      prune ? { item, stored: item, change: "delete", diff: diffOf(shown(item), "") } : { item, diff: "" },
  );
  return { compared: [...given, ...absent], problems };
}
