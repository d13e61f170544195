import { Bot, Cpu, Ellipsis, Tag } from "lucide-react";
import type { TagFilter } from "@/lib/core/definitions/agent";
import { explainMatch, hasTag, type TagMatch, tagKey, withTags } from "@/lib/core/definitions/tag-filter";
import { count, listed } from "@/lib/core/text/words";
import type { ToolSummary } from "../../data/api";
import type { Activity } from "../../runs/steps/call-status";
import { iconOfKind } from "../tools/actions/action-kinds";
import { type CardNode, edgeOf, type Graph, idOf, nodeOf } from "./graph";

/** A tag with more tools than this is collapsed. */
const COLLAPSE_ABOVE = 8;

/** How many tools a collapsed tag shows. */
export const SHOWN_WHEN_COLLAPSED = 3;

export const MODES = ["any", "all", "none"] as const;
export type Mode = (typeof MODES)[number];

export const modeOf = (filter: TagFilter, tag: string): Mode | undefined =>
  MODES.findLast((mode) => hasTag(filter[mode], tag));

export function matchInWords({ reason, tags }: TagMatch): string {
  switch (reason) {
    case "matched":
      return `Tagged ${listed(tags)}`;
    case "excluded":
      return `Excluded by ${listed(tags)}`;
    case "lacks-all":
      return `Excluded: missing ${listed(tags)}`;
    case "lacks-any":
      return `Excluded: has none of ${listed(tags)}`;
    case "empty-filter":
      return "Excluded: the filter has no tags";
  }
}

type GraphInput = {
  name: string;
  model: string;
  filter: TagFilter;
  tools: ToolSummary[];
  activity: Activity;
  /** How many tools to show for each tag that the user has expanded. */
  shown: Record<string, number>;
};

/** Builds an agent's graph. Every edge is derived from the agent's filter and the tools' tags. */
export function agentGraph({ name, model, filter, tools, activity, shown }: GraphInput): Graph {
  const wanted = withTags(filter.any, filter.all ?? []);
  const candidates = tools
    .filter((tool) => wanted.some((tag) => hasTag(tool.tags, tag)))
    .map((tool) => ({ tool, match: explainMatch(filter, tool.tags) }));
  const matched = candidates.filter(({ match }) => match.reason === "matched").length;
  const agent = nodeOf({ kind: "agent", name, icon: Bot, detail: count(matched, "tool") }, idOf("agent"));
  const modelNode = nodeOf({ kind: "model", name: model, icon: Cpu, detail: "Model" }, idOf("model"));
  const graph: Graph = { nodes: [modelNode, agent], edges: [edgeOf(modelNode, agent)] };

  const groups = withTags(wanted, filter.none ?? []).map((tag) => ({
    tag,
    members: candidates.filter(({ tool }) => hasTag(tool.tags, tag)),
  }));
  const toolNodes = new Map<string, CardNode>();
  for (const { tag, members } of groups) {
    const limit = members.length > COLLAPSE_ABOVE ? (shown[tagKey(tag)] ?? SHOWN_WHEN_COLLAPSED) : COLLAPSE_ABOVE;
    const visible = members.filter(({ tool }, i) => i < limit || activity.has(tool.name));
    for (const { tool, match } of visible) {
      const card = {
        name: tool.name,
        icon: iconOfKind(tool.kind),
        asks: tool.asks,
        detail: matchInWords(match),
        out: match.reason !== "matched",
      };
      toolNodes.set(tool.name, nodeOf({ kind: "tool", ...card, ...activity.get(tool.name) }));
    }
  }

  for (const { tag, members } of groups) {
    const mode = modeOf(filter, tag);
    const detail =
      mode === "none"
        ? `Excludes ${members.length}`
        : `${mode === "all" ? "Required · " : ""}${count(members.length, "tool")}`;
    const tagNode = nodeOf(
      { kind: "tag", name: tag, icon: Tag, detail, out: mode === "none" },
      idOf("tag", tagKey(tag)),
    );
    const targets = members.flatMap(({ tool }) => toolNodes.get(tool.name) ?? []);
    const hidden = members.length - targets.length;
    const more =
      hidden > 0
        ? [
            nodeOf({
              kind: "more",
              name: tagKey(tag),
              icon: Ellipsis,
              title: `${hidden} more`,
              detail: "Click to expand",
            }),
          ]
        : [];
    graph.nodes.push(tagNode, ...more);
    graph.edges.push(edgeOf(agent, tagNode), ...[...targets, ...more].map((target) => edgeOf(tagNode, target)));
  }
  graph.nodes.push(...toolNodes.values());
  return graph;
}
