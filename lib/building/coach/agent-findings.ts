import type { Agent } from "../../core/definitions/agent";
import type { NamedTool } from "../../core/definitions/tool";
import { needsSearch } from "../../engine/prompt/system-prompt";
import type { Database } from "../../store/database";
import { confusionWith } from "./confusion";
import type { Finding } from "./finding";
import { findingsOnTool } from "./tool-findings";

const MANY_TOOLS = 20;

/**
 * Each tool is compared with this many others, since all pairs would be quadratic. Similar tools nearly always have
 * names that sort close together.
 */
const NEIGHBOURS = 100;

/** These findings come first, because a long list is truncated and an import causes hundreds of findings on wording. */
const MOST_SERIOUS = ["changes-unasked", "confusable"];

const rankOf = ({ code }: Finding) => (MOST_SERIOUS.includes(code) ? MOST_SERIOUS.indexOf(code) : MOST_SERIOUS.length);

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

const RECENT_RUNS = 50;
const MIN_RUNS = 10;

/** An agent is worth its cost only if it has to choose what to call. Its recent runs show whether it does. */
export async function findingsOnUsage(db: Database, agentId: string): Promise<Finding[]> {
  const runs = await db.run.findMany({
    where: { agentId, kind: "run", status: "succeeded" },
    select: { toolUses: { select: { tool: true, calls: true }, orderBy: { tool: "asc" } } },
    orderBy: { createdAt: "desc" },
    take: RECENT_RUNS,
  });
  const patterns = new Set(
    runs.map(({ toolUses }) =>
      toolUses.map(({ tool, calls }) => (calls > 1 ? `${tool} ${calls} times` : tool)).join(", "),
    ),
  );
  const [pattern] = patterns;
  if (runs.length < MIN_RUNS || patterns.size > 1) return [];
  return [
    pattern
      ? {
          code: "same-calls",
          title: `Its last ${runs.length} answers all took the same calls`,
          reason: `Each called ${pattern}. A fixed workflow that makes those calls and then one model call would be cheaper, faster and more predictable.`,
        }
      : {
          code: "never-calls",
          title: `None of its last ${runs.length} answers called a tool`,
          reason:
            "If that is right, one model call with no tools would be cheaper. If not, the descriptions do not match what users ask.",
        },
  ];
}
