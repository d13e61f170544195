import { type Tool, toolSchema } from "../../core/definitions/tool";
import { isObject } from "../../core/json/json";
import { suppliedBy } from "../../core/tools/bound-inputs";
import { placementOf, propertiesOf } from "../../core/tools/tool-rules";

/** What an input is to the other side, whatever it is called here. */
function targetOf({ action }: Tool, input: string): string {
  if (action.kind !== "http") return input;
  const { in: place, within = [], name = input } = placementOf(action, input);
  return JSON.stringify([place, ...within, place === "whole-body" ? "" : name]);
}

const takes = (tool: Tool, target: string) =>
  Object.keys(propertiesOf(tool.inputSchema)).some((input) => targetOf(tool, input) === target);

/** The record of an import names no connection, and may hold anything, since a file that is applied can set it. */
function importedAs(tool: Tool): Tool {
  const record = tool.source?.imported ?? {};
  const action = { ...(isObject(record.action) && record.action), connection: "any" };
  return toolSchema.safeParse({ ...record, action }).data ?? tool;
}

/** Why importing again would part a binding from what it was set for. Only a person can tell what became of that. */
export function movedBinding(edited: Tool, offered: Tool, merged: Tool): string | undefined {
  if (!edited.bindings) return undefined;
  const imported = importedAs(edited);
  const moved = Object.entries(edited.bindings).find(([input]) => {
    const target = targetOf(edited, input);
    const isDropped = takes(imported, target) && !takes(offered, target);
    return isDropped || targetOf(merged, input) !== target;
  });
  if (!moved) return undefined;
  const [input, binding] = moved;
  return `${input} ${suppliedBy(binding)}, and the source has renamed, moved or removed it. Do the same in the tool's editor, then import again.`;
}
