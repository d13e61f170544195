import { type Tool, toolSchema } from "../../core/definitions/tool";
import { isObject, type Json, sameJson } from "../../core/json/json";
import { suppliedBy } from "../../core/tools/bound-inputs";
import { placementOf, propertiesOf } from "../../core/tools/tool-rules";

/** One value that the source changed. `kept` means that the user changed it too, and the user's value stays. */
export type Change = { path: string[]; before?: Json; after?: Json; kept: boolean };

type Maybe = Json | undefined;

/** Lists whose order means nothing, so that both sides may add to them. */
const SETS = ["tags", "required"];

const fieldOf = (value: Json, key: string): Maybe =>
  isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;

/** A three-way merge: applies the source's changes since `base` to the user's version. In a conflict, the user wins. */
export function merge(base: Maybe, mine: Maybe, theirs: Maybe, changes: Change[], path: string[] = []): Maybe {
  if (sameJson(base, theirs) || sameJson(mine, theirs)) return mine;
  if (isObject(base) && isObject(mine) && isObject(theirs)) {
    const fields = Object.keys({ ...mine, ...theirs }).map((key) => [
      key,
      merge(fieldOf(base, key), fieldOf(mine, key), fieldOf(theirs, key), changes, [...path, key]),
    ]);
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  const change = { path, before: base, after: theirs, kept: false };
  changes.push(change);
  if (sameJson(base, mine)) return theirs;
  if (SETS.includes(path.at(-1) ?? "") && Array.isArray(base) && Array.isArray(mine) && Array.isArray(theirs)) {
    const staying = mine.filter((item) => theirs.includes(item) || !base.includes(item));
    return [...new Set([...staying, ...theirs.filter((item) => !base.includes(item))])];
  }
  change.kept = true;
  return mine;
}

/** Identifies an input by its place and name in the request, whatever the tool calls it. */
function targetOf({ action }: Tool, input: string): string {
  if (action.kind !== "http") return input;
  const { in: place, within = [], name = input } = placementOf(action, input);
  return JSON.stringify([place, ...within, place === "whole-body" ? "" : name]);
}

const takes = (tool: Tool, target: string) =>
  Object.keys(propertiesOf(tool.inputSchema)).some((input) => targetOf(tool, input) === target);

/**
 * The tool as it was last imported. That record names no connection, and is validated because a YAML file can set it.
 */
function importedAs(tool: Tool): Tool {
  const record = tool.source?.imported ?? {};
  const action = { ...(isObject(record.action) && record.action), connection: "any" };
  return toolSchema.safeParse({ ...record, action }).data ?? tool;
}

/** A message if importing again would detach a binding from its request field. Only a person can find the new field. */
export function movedBinding(edited: Tool, candidate: Tool, merged: Tool): string | undefined {
  if (!edited.bindings) return undefined;
  const imported = importedAs(edited);
  const moved = Object.entries(edited.bindings).find(([input]) => {
    const target = targetOf(edited, input);
    const isDropped = takes(imported, target) && !takes(candidate, target);
    return isDropped || targetOf(merged, input) !== target;
  });
  if (!moved) return undefined;
  const [input, binding] = moved;
  return `${input} ${suppliedBy(binding)}, and the source has renamed, moved or removed it. Do the same in the tool's editor, then import again.`;
}
