// What each gesture on the canvas means. The canvas stores nothing of its own: it edits the filter and tools' tags.
import type { Agent, TagFilter } from "@/lib/core/definitions/agent";
import { hasTag, judge, matches, withoutTags, withTags } from "@/lib/core/tag-filter";
import type { ToolSummary } from "../data/api";
import { listed } from "../ui/format";
import { MODES, type Mode } from "./agent-graph";

export type Retagging = { tool: ToolSummary; tags: string[] };

export type Gesture = {
  label: string;
  /** Its effect is plain to see, so it is not announced. */
  quiet?: boolean;
  agent?: Partial<Pick<Agent, "tags" | "model" | "layout">>;
  retag?: Retagging[];
};

const filterWithout = (filter: TagFilter, tags: string[]): TagFilter =>
  Object.fromEntries(MODES.filter((mode) => filter[mode]).map((mode) => [mode, withoutTags(filter[mode], tags)]));

function filterWith(filter: TagFilter, tag: string, mode: Mode): TagFilter {
  const rest = filterWithout(filter, [tag]);
  return { ...rest, [mode]: withTags(rest[mode], [tag]) };
}

export const addTag = (filter: TagFilter, tag: string, mode: Mode = "any"): Gesture => ({
  label: `Put ${tag} in the filter`,
  agent: { tags: filterWith(filter, tag, mode) },
});

export const swapModel = (model: string): Gesture => ({ label: `Swapped the model for ${model}`, agent: { model } });

export const tagTool = (tool: ToolSummary, tag: string): Gesture => ({
  label: `Tagged ${tool.name} with ${tag}`,
  retag: [{ tool, tags: withTags(tool.tags, [tag]) }],
});

/** Brings in one tool and none of its siblings, through a tag named after the agent. */
export function addTool(agent: string, filter: TagFilter, tool: ToolSummary): Gesture {
  if (matches(filter, tool.tags)) throw new Error(`${agent} already has ${tool.name}.`);
  const barring = tool.tags.filter((tag) => hasTag(filter.none, tag));
  if (barring.length > 0)
    throw new Error(
      `The filter excludes ${tool.name} for its tag ${listed(barring)}. Remove that from the filter, or from the tool.`,
    );

  const required = withTags(tool.tags, filter.all ?? []);
  const needsOwnTag = !matches(filter, required);
  const tags = needsOwnTag ? withTags(required, [agent]) : required;
  return {
    label: `Added ${tool.name}, by the tag ${listed(judge(needsOwnTag ? filterWith(filter, agent, "any") : filter, tags).tags)}`,
    agent: needsOwnTag ? { tags: filterWith(filter, agent, "any") } : undefined,
    retag: [{ tool, tags }],
  };
}

export type Removal = { tags: string[]; tools: ToolSummary[]; edges: { tag: string; tool: ToolSummary }[] };

/** A tag leaves the filter. A tool loses the tags that bring it in. An edge takes its tag off its tool. */
export function remove(filter: TagFilter, { tags, tools, edges }: Removal): Gesture {
  const bringing = [...(filter.any ?? []), ...(filter.all ?? [])];
  const retag = [...new Set([...tools, ...edges.map(({ tool }) => tool)])].map((tool) => {
    const lost = tools.includes(tool) ? bringing : edges.filter((edge) => edge.tool === tool).map(({ tag }) => tag);
    return { tool, tags: withoutTags(tool.tags, lost) };
  });
  const untagged = retag.map(({ tool, tags }) => `${listed(withoutTags(tool.tags, tags))} from ${tool.name}`);
  return {
    label: `Removed ${listed([...tags.map((tag) => `${tag} from the filter`), ...untagged])}`,
    agent: tags.length > 0 ? { tags: filterWithout(filter, tags) } : undefined,
    retag,
  };
}

/** A sentence for each agent that would gain or lose a tool. */
export function effectsOnAgents(agents: { name: string; tags: TagFilter }[], changes: Retagging[]): string[] {
  return agents.flatMap(({ name, tags: filter }) => {
    const flipped = changes.filter(({ tool, tags }) => matches(filter, tool.tags) !== matches(filter, tags));
    return (["gains", "loses"] as const).flatMap((verb) => {
      const names = flipped
        .filter(({ tags }) => matches(filter, tags) === (verb === "gains"))
        .map(({ tool }) => tool.name);
      return names.length > 0 ? `${name} ${verb} ${listed(names)}.` : [];
    });
  });
}
