import type { Agent } from "../../core/definitions/agent";
import type { NamedTool } from "../../core/definitions/tool";
import { needsSearch } from "../../engine/prompt/system-prompt";
import { confusionWith } from "./confusion";
import type { Finding } from "./finding";
import { findingsOnTool } from "./tool-findings";

const MANY_TOOLS = 20;

/** Comparing every pair is quadratic. Tools that read alike are nearly always close in name order. */
const NEIGHBOURS = 100;

/** These lead, since a long list is cut short, and an import brings hundreds of findings on wording. */
const GRAVEST = ["changes-unasked", "confusable"];

const rankOf = ({ code }: Finding) => (GRAVEST.includes(code) ? GRAVEST.indexOf(code) : GRAVEST.length);

function findingsOnToolCount(agent: Agent, tools: NamedTool[]): Finding[] {
  if (tools.length === 0) {
    const reason =
      "With nothing to call, a single model call would do the same job for less. Add a tag or a tool, or call the model directly.";
    return [{ code: "no-tools", title: "This agent has no tools", reason }];
  }
  const searches = needsSearch(agent, tools);
  if (searches && !needsSearch({ ...agent, searchAboveTokens: Infinity }, tools)) {
    const reason =
      "So it has to search for a tool before calling it, which costs a step. The Prompt tab lists the longest: remove inputs that it does not need, or narrow the filter.";
    return [{ code: "long-definitions", title: "Its tools' definitions are too long to send at once", reason }];
  }
  if (tools.length <= MANY_TOOLS) return [];
  return [
    {
      code: "too-many-tools",
      title: `${tools.length} tools are a lot for one agent`,
      reason: searches
        ? "It has to search for a tool before calling it, which costs a step. Narrow the filter, or split the job between agents."
        : "Every definition is sent at every step, and each is one more to pick by mistake. Narrow the filter, or split the job between agents.",
      fix: searches ? undefined : { label: "Let it search for tools", agent: { searchAboveTools: MANY_TOOLS } },
    },
  ];
}

export const findingsOnAgent = (agent: Agent, tools: NamedTool[]): Finding[] => [
  ...findingsOnToolCount(agent, tools),
  ...tools
    .flatMap((tool, i) => [...findingsOnTool(tool), ...confusionWith(tool, tools.slice(i + 1, i + 1 + NEIGHBOURS))])
    .sort((a, b) => rankOf(a) - rankOf(b)),
];
