import type { NamedTool } from "../../core/definitions/tool";
import { termsOf } from "../../engine/prompt/tools/tool-search";
import type { Finding } from "./finding";

/** Two tools count as similar if they have at least this share of their words in common. */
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

/**
 * Whether a description mentions the other tool. `getTasks` does not mention `getTask`. Word boundaries are checked
 * only for ASCII, because some scripts have no spaces.
 */
function mentions({ description }: NamedTool, { name }: NamedTool): boolean {
  const parts = description.split(name);
  return parts.slice(1).some((after, i) => !/\w/.test(`${parts[i]?.at(-1) ?? ""}${after.charAt(0)}`));
}

function areAlike(a: NamedTool, b: NamedTool): boolean {
  if (a.description === b.description) return a.description !== "";
  // A description that mentions the other tool already explains the difference.
  if (mentions(a, b) || mentions(b, a)) return false;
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
