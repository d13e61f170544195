import { useQuery } from "@tanstack/react-query";
import type { Kind } from "@/lib/core/definitions/kinds";
import { matches, tagKey } from "@/lib/core/definitions/tag-filter";
import { api, queries, type ToolSummary } from "./api";

type Page<Item> = { items: Item[]; next?: string };

/** Every page of a list. Editors filter as one types, so they hold whole lists. */
function useAll<Item>(kind: Kind, list: (input: { limit: number; cursor?: string }) => Promise<Page<Item>>) {
  return useQuery({
    queryKey: ["all", kind],
    async queryFn() {
      const items: Item[] = [];
      let cursor: string | undefined;
      do {
        const page = await list({ limit: 5000, cursor });
        items.push(...page.items);
        cursor = page.next;
      } while (cursor);
      return items;
    },
  });
}

export const useAgents = () => useAll("agent", api.agents.list);
export const useTools = () => useAll("tool", api.tools.list);
export const useModels = () => useAll("model", api.models.list);
export const useConnections = () => useAll("connection", api.connections.list);

export const useWorkspace = () => useQuery(queries.workspace.get.queryOptions());

/** The names of the models that are not the scripted demo. */
export function useRealModels(): string[] {
  const demos = useWorkspace().data?.demoModels;
  const names = useModels().data?.map(({ name }) => name) ?? [];
  return demos ? names.filter((name) => !demos.includes(name)) : [];
}

/** The tags in use, most used first. */
export function tagsOf(tools: readonly ToolSummary[] = []): { tag: string; count: number }[] {
  const counts = new Map<string, { tag: string; count: number }>();
  for (const tag of tools.flatMap(({ tags }) => tags)) {
    const entry = counts.get(tagKey(tag)) ?? { tag, count: 0 };
    counts.set(tagKey(tag), { ...entry, count: entry.count + 1 });
  }
  return [...counts.values()].sort((a, b) => b.count - a.count || a.tag.localeCompare(b.tag));
}

export function useAgentTools(agent: string): ToolSummary[] {
  const filter = useAgents().data?.find(({ name }) => name === agent)?.tags ?? {};
  return useTools().data?.filter((tool) => matches(filter, tool.tags)) ?? [];
}
