import { YAMLException } from "js-yaml";
import type { z } from "zod";
import type { YamlFile } from "../../core/definitions/transfer";
import { invalid, messageOf, ReinsError } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { itemsOf, parseDocument } from "./documents";
import { type Item, keyOf, labelOf } from "./items";
import { type Place, type Problem, within } from "./problems";
import { fromYaml, type Path } from "./yaml";

/** How much aliases may add to the files, counting one for each value and each character. */
const MAX_EXPANSION = 4_000_000;

export type Given = { item: Item; place: Place };

function documentsIn({ path, text }: YamlFile): unknown[] {
  try {
    return fromYaml(text);
  } catch (error) {
    const { mark = undefined, reason = messageOf(error) } = error instanceof YAMLException ? error : {};
    throw invalid(`${path}${mark ? `:${mark.line + 1}` : ""}: This is not valid YAML: ${reason}.`);
  }
}

/** Refuses values that JSON cannot hold, and aliases that expand to billions of values or form a cycle. */
function valueChecker(files: YamlFile[], problems: Problem[]) {
  let room = files.reduce((sum, { text }) => sum + text.length, MAX_EXPANSION);
  return function check(value: unknown, file: number, path: Path): void {
    room -= 1 + (typeof value === "string" ? value.length : 0);
    if (room < 0 || path.length > LIMITS.jsonDepth + 3)
      throw new ReinsError(
        "too_large",
        `${files[file]?.path}: It nests too deeply, or its YAML aliases expand too far.`,
      );
    if (typeof value === "number" && !Number.isFinite(value))
      problems.push({ file, path: [...path], message: "A number must be finite. Put quotes round it if it is text." });
    if (typeof value !== "object" || value === null) return;
    for (const [key, item] of Object.entries(value)) {
      if (!Array.isArray(value)) room -= key.length;
      path.push(key);
      check(item, file, path);
      path.pop();
    }
  };
}

function problemOf(place: Place, issue: z.core.$ZodIssue): Problem {
  const stray = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const field = issue.path.length > 0 ? `${issue.path.join(".")}: ` : "";
  return { ...within(place, ...issue.path, ...stray), message: `${field}${issue.message}.` };
}

/**
 * The items in the files, each with its place, and the agents for which the files have a list of triggers, even an empty
 * one. What is wrong with the files is added to `problems`.
 */
export function readFiles(
  files: YamlFile[],
  problems: Problem[],
): { given: Given[]; listsTriggers: Map<string, Place> } {
  const check = valueChecker(files, problems);
  const given = new Map<string, Given>();
  const listsTriggers = new Map<string, Place>();
  function add(item: Item, place: Place) {
    const earlier = given.get(keyOf(item));
    if (!earlier) return void given.set(keyOf(item), { item, place });
    problems.push({ ...place, message: `There is a second ${labelOf(item)} in ${files[earlier.place.file]?.path}.` });
  }

  for (const [file, yaml] of files.entries()) {
    for (const [number, document] of documentsIn(yaml).entries()) {
      if (document === null) continue;
      const place = { file, path: [number] };
      check(document, file, [number]);
      const { data, error } = parseDocument(document);
      for (const issue of error?.issues ?? []) problems.push(problemOf(place, issue));
      for (const [item, path] of data ? itemsOf(data) : []) add(item, within(place, ...path));
      if (data?.kind === "channels" && data.triggers) listsTriggers.set(data.agent, place);
    }
  }
  if (given.size + listsTriggers.size + problems.length === 0) throw invalid("The files hold no agent, tool or test.");
  return { given: [...given.values()], listsTriggers };
}
