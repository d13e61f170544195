import type { Agent } from "../core/definitions/agent";
import type { NamedTool } from "../core/definitions/tool";
import { needsSearch } from "../prompt/system-prompt";
import { confusionWith } from "./confusion";
import type { Finding } from "./finding";
import { findingsOnTool } from "./tool-findings";

const MANY_TOOLS = 20;

/** Comparing every pair is quadratic. Tools that read alike are nearly always close in name order. */
const NEIGHBOURS = 100;

function findingsOnToolCount(agent: Agent, tools: NamedTool[]): Finding[] {
  if (tools.length === 0) {
    const reason =
      "With nothing to call, a single model call would do the same job for less. Add a tag or a tool, or call the model directly.";
    return [{ code: "no-tools", title: "This agent has no tools", reason }];
  }
  if (tools.length <= MANY_TOOLS) return [];
  const searches = needsSearch(agent, tools);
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
  ...tools.flatMap((tool, i) => [
    ...findingsOnTool(tool),
    ...confusionWith(tool, tools.slice(i + 1, i + 1 + NEIGHBOURS)),
  ]),
];
