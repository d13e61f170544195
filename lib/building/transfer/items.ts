import type { Agent } from "../../core/definitions/agent";
import type { ChoiceQuestion, Test } from "../../core/definitions/test";
import type { Tool } from "../../core/definitions/tool";
import type { Cell } from "../../core/tools/table";

/** The unit of export, comparison and writing. Only a stored item has a `revision`. */
export type Item = { name: string; revision?: number } & (
  | { kind: "agent"; spec: Agent }
  | { kind: "tool"; spec: Tool; rows?: Cell[][] }
  | { kind: "test"; agent: string; spec: Test }
  | { kind: "questions"; agent: string; spec: ChoiceQuestion[] }
);

export function labelOf(item: Item): string {
  if (item.kind === "questions") return `questions of "${item.agent}"`;
  return `${item.kind} "${item.name}"${item.kind === "test" ? ` of "${item.agent}"` : ""}`;
}

/** The key is unique, because no name contains a slash. */
export const keyOf = (item: Item): string => [item.kind, "agent" in item ? item.agent : "", item.name].join("/");

/** The same order in every locale and on every database. */
export const inOrder = (items: Item[]): Item[] => items.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
