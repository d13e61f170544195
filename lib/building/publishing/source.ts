import type { Agent } from "../../core/definitions/agent";
import type { Source } from "../../core/definitions/version";
import type { Catalog } from "../../store/definitions/catalog";
import { toolsOf } from "../../store/definitions/references";

const withoutLayout = ({ layout, ...agent }: Agent): Agent => agent;

/** The draft's definitions, without the fields that do not affect a run: the canvas layout and the import record. */
export function sourceOf(catalog: Catalog, name: string): Source {
  const agents = new Map([[name, withoutLayout(catalog.get("agent", name).spec)]]);
  const tools = new Map();
  // The loop also visits the agents that it adds.
  for (const agent of agents.values()) {
    for (const { name, source, ...tool } of toolsOf(catalog, agent)) {
      tools.set(name, tool);
      const inner = tool.action.kind === "agent" && tool.action.agent;
      if (inner && !agents.has(inner)) agents.set(inner, withoutLayout(catalog.get("agent", inner).spec));
    }
  }
  const [[, agent], ...called] = [...agents] as [[string, Agent], ...[string, Agent][]];
  return { agent, tools: Object.fromEntries(tools), agents: Object.fromEntries(called) };
}
