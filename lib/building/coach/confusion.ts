import type { NamedTool } from "../../core/definitions/tool";
import { termsOf } from "../../engine/prompt/tools/tool-search";

import type { Finding } from "./finding";

/** The share of words in common from which two tools read alike. */
const ALIKE = 0.6;

const BOILERPLATE = new Set(termsOf("call use user asks wants about returns tool"));

const vocabularies = new WeakMap<NamedTool, Set<string>>();

function vocabularyOf(tool: NamedTool): Set<string> {
  const terms =
    vocabularies.get(tool) ??
    new Set(termsOf(`${tool.name} ${tool.description}`).filter((term) => !BOILERPLATE.has(term)));
  vocabularies.set(tool, terms);
  return terms;
}

/** `getTasks` in a description does not name `getTask`. Scripts that are written without spaces have no such edge. */
function names({ description }: NamedTool, { name }: NamedTool): boolean {
  const parts = description.split(name);
  return parts.slice(1).some((after, i) => !/\w/.test(`${parts[i]?.at(-1) ?? ""}${after.charAt(0)}`));
}

function areAlike(a: NamedTool, b: NamedTool): boolean {
  if (a.description === b.description) return a.description !== "";
  // One that names the other has already told them apart.
  if (names(a, b) || names(b, a)) return false;
  const [first, second] = [vocabularyOf(a), vocabularyOf(b)];
  let shared = 0;
  for (const term of first) if (second.has(term)) shared++;
  return shared / (first.size + second.size - shared) >= ALIKE;
}

export function confusionWith(tool: NamedTool, others: readonly NamedTool[]): Finding[] {
  const twin = others.find((other) => areAlike(tool, other));
  if (!twin) return [];
  return [
    {
      code: "confusable",
      tool: tool.name,
      title: `A model could confuse it with ${twin.name}`,
      reason: `Their names and descriptions use nearly the same words. Say what differs, as in: For …, use ${twin.name} instead.`,
    },
  ];
}
