// What each gesture on the canvas means. The canvas stores nothing of its own: it edits the filter and tools' tags.

import type { Agent, TagFilter } from "@/lib/core/definitions/agent";
import { explainMatch, hasTag, matches, withoutTags, withTags } from "@/lib/core/definitions/tag-filter";
import { uniqueName } from "@/lib/core/text/unique-name";
import { listed } from "@/lib/core/text/words";
import type { ToolSummary } from "../../data/api";
import { MODES, type Mode } from "./agent-graph";

type Tagged = Pick<ToolSummary, "name" | "tags">;

type Retagging = { tool: Tagged; tags: string[] };

export type Gesture = {
  label: string;
  /** No toast is shown, because the effect is obvious. */
  quiet?: boolean;
  agent?: Partial<Pick<Agent, "tags" | "model" | "layout">>;
  retag?: Retagging[];
};

const filterWithout = (filter: TagFilter, tags: string[]): TagFilter =>
  Object.fromEntries(MODES.filter((mode) => filter[mode]).map((mode) => [mode, withoutTags(filter[mode], tags)]));

function filterWith(filter: TagFilter, tag: string, mode: Mode): TagFilter {
  const others = filterWithout(filter, [tag]);
  return { ...others, [mode]: withTags(others[mode], [tag]) };
}

/** Applies the difference between `from` and `to` to `filter`. */
export const filterChanged = (filter: TagFilter, from: TagFilter, to: TagFilter): TagFilter =>
  Object.fromEntries(
    MODES.filter((mode) => filter[mode] || to[mode]).map((mode) => {
      const [was = [], becomes = []] = [from[mode], to[mode]];
      return [mode, withTags(withoutTags(filter[mode], withoutTags(was, becomes)), withoutTags(becomes, was))];
    }),
  );

export const addTag = (filter: TagFilter, tag: string, mode: Mode = "any"): Gesture => ({
  label: `Added ${tag} to the filter`,
  agent: { tags: filterWith(filter, tag, mode) },
});

/** Removing a tag shows a toast, because under "all" or "none" it gives the agent more tools. */
export function setTags(filter: TagFilter, mode: Mode, tags: string[]): Gesture {
  const removed = withoutTags(filter[mode], tags);
  const agent = { tags: { ...filter, [mode]: tags } };
  return removed.length > 0
    ? { label: `Removed ${listed(removed)} from the filter`, agent }
    : { label: "Changed the filter", quiet: true, agent };
}

export const swapModel = (model: string): Gesture => ({ label: `Swapped the model for ${model}`, agent: { model } });

export const tagTool = (tool: ToolSummary, tag: string): Gesture => ({
  label: `Tagged ${tool.name} with ${tag}`,
  retag: [{ tool, tags: withTags(tool.tags, [tag]) }],
});

/** Adds one tool without the others that share its tags, by giving it a tag named after the agent. */
export function addTool(agent: string, filter: TagFilter, tool: Tagged, all: Tagged[]): Gesture {
  if (matches(filter, tool.tags)) throw new Error(`${agent} already has ${tool.name}.`);
  const excluding = tool.tags.filter((tag) => hasTag(filter.none, tag));
  if (excluding.length > 0)
    throw new Error(
      `The filter excludes ${tool.name} for its tag ${listed(excluding)}. Remove that from the filter, or from the tool.`,
    );

  const wouldBringOthers = (tag: string) => !hasTag(filter.any, tag) && all.some((other) => hasTag(other.tags, tag));
  const own = uniqueName(agent, wouldBringOthers);
  const required = withTags(tool.tags, filter.all ?? []);
  const widened = matches(filter, required) ? undefined : filterWith(filter, own, "any");
  const tags = widened ? withTags(required, [own]) : required;
  return {
    label: `Added ${tool.name} with the tag ${listed(explainMatch(widened ?? filter, tags).tags)}`,
    agent: widened && { tags: widened },
    retag: [{ tool, tags }],
  };
}

export type Removal = { tags: string[]; tools: ToolSummary[]; edges: { tag: string; tool: ToolSummary }[] };

/** Removes each tag from the filter, the matching tags from each tool, and each edge's tag from that edge's tool. */
export function remove(filter: TagFilter, { tags, tools, edges }: Removal): Gesture {
  const including = [...(filter.any ?? []), ...(filter.all ?? [])];
  const retag = [...new Set([...tools, ...edges.map(({ tool }) => tool)])].map((tool) => {
    const lost = tools.includes(tool) ? including : edges.filter((edge) => edge.tool === tool).map(({ tag }) => tag);
    return { tool, tags: withoutTags(tool.tags, lost) };
  });
  const untagged = retag.map(({ tool, tags }) => `${listed(withoutTags(tool.tags, tags))} from ${tool.name}`);
  return {
    label: `Removed ${listed([...tags.map((tag) => `${tag} from the filter`), ...untagged])}`,
    agent: tags.length > 0 ? { tags: filterWithout(filter, tags) } : undefined,
    retag,
  };
}
