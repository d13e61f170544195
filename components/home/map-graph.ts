import { Bot, Layers } from "lucide-react";
import { matches } from "@/lib/core/definitions/tag-filter";
import { count } from "@/lib/core/text/words";
import { edgeOf, type Graph, nodeOf } from "../building/canvas/graph";
import { iconOfKind } from "../building/tools/actions/action-kinds";
import type { StoredAgent, ToolSummary } from "../data/api";

/** More tools than this, all used by the same agents, are drawn as one node. */
const COLLAPSE_ABOVE = 6;

export function mapGraph(agents: StoredAgent[], tools: ToolSummary[]): Graph {
  const agentNodes = agents.map(({ name, model }) => nodeOf({ kind: "agent", name, icon: Bot, detail: model }));
  const byUsers = new Map<string, { users: typeof agentNodes; members: ToolSummary[] }>();
  for (const tool of tools) {
    const users = agentNodes.filter((_, i) => matches(agents[i]?.tags ?? {}, tool.tags));
    const key = users.map(({ id }) => id).join("/");
    if (key) byUsers.get(key)?.members.push(tool) ?? byUsers.set(key, { users, members: [tool] });
  }

  const graph: Graph = { nodes: [...agentNodes], edges: [] };
  for (const [key, { users, members }] of byUsers) {
    const shared = users.length > 1 ? `Shared by ${users.length} agents` : undefined;
    const nodes =
      members.length > COLLAPSE_ABOVE
        ? [
            nodeOf(
              {
                kind: "more",
                name: members[0]?.tags[0] ?? "",
                icon: Layers,
                title: count(members.length, "tool"),
                detail: shared,
              },
              key.concat("/tools"),
            ),
          ]
        : members.map(({ name, kind, asks, tags }) =>
            nodeOf({ kind: "tool", name, icon: iconOfKind(kind), asks, detail: shared ?? tags.join(", ") }),
          );
    graph.nodes.push(...nodes);
    graph.edges.push(...users.flatMap((user) => nodes.map((node) => edgeOf(user, node))));
  }
  return graph;
}
