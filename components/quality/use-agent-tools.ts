import { matches } from "@/lib/core/definitions/tag-filter";
import type { ToolSummary } from "../data/api";
import { useAgents, useTools } from "../data/lists";

export function useAgentTools(agent: string): ToolSummary[] {
  const filter = useAgents().data?.find(({ name }) => name === agent)?.tags ?? {};
  return useTools().data?.filter((tool) => matches(filter, tool.tags)) ?? [];
}
