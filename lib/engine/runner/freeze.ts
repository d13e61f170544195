import type { Agent } from "../../core/definitions/agent";
import type { NamedTool } from "../../core/definitions/tool";
import { LIMITS } from "../../core/limits";
import { FIRST_PROJECT } from "../../core/projects";
import type { FrozenTool, Snapshot } from "../../core/run/snapshot";
import type { Catalog } from "../../store/definitions/catalog";
import { toolsOf } from "../../store/definitions/references";
import type { Snapshots } from "../../store/runs/snapshots";
import { needsSearch, systemPromptOf } from "../prompt/system-prompt";
import { withDistinctTypeNames } from "../prompt/tools/names";

type Stores = { catalog: Catalog; snapshots: Snapshots };

/** Stores an agent's draft as it is now, and returns the snapshot's hash. The work is done once per edit, not per run. */
export function freeze(stores: Stores, name: string, callers: string[] = []): Promise<string> {
  const memo = stores.catalog.derive<{ hash?: Promise<string> }>(`freeze/${[...callers, name].join("/")}`, () => ({}));
  memo.hash ??= snapshotOf(stores, name, callers)
    .then((snapshot) => stores.snapshots.save(snapshot))
    .catch((error) => {
      memo.hash = undefined;
      throw error;
    });
  return memo.hash;
}

export async function snapshotOf(
  stores: Stores,
  name: string,
  callers: string[] = [],
  overrides?: Partial<Agent>,
): Promise<Snapshot> {
  const { catalog } = stores;
  const agent = { ...catalog.get("agent", name).spec, ...overrides };
  const { protocol, outputSchema, maxSteps, maxSeconds, maxTokens, maxCost, approvalMinutes } = agent;
  const tools = withDistinctTypeNames(toolsOf(catalog, agent));
  return {
    agent: name,
    agentId: catalog.get("agent", name).id,
    // Naming the first project would change the hash of every snapshot from before there were projects.
    projectId: catalog.projectId === FIRST_PROJECT ? undefined : catalog.projectId,
    protocol,
    model: catalog.referenceTo("model", agent.model),
    fallbackModel: agent.fallbackModel ? catalog.referenceTo("model", agent.fallbackModel) : undefined,
    tools: await Promise.all(
      tools.map(async (tool) => ({
        id: catalog.find("tool", tool.name)?.id,
        ...(await frozenTool(stores, tool, [...callers, name])),
      })),
    ),
    system: await systemPromptOf(name, agent, tools),
    promptVersion: 2,
    searchesTools: needsSearch(agent, tools),
    outputSchema,
    limits: { maxSteps, maxSeconds, maxTokens, maxCost, approvalMinutes },
  };
}

export async function frozenTool(
  stores: Stores,
  { source, ...tool }: NamedTool,
  callers: string[] = [],
): Promise<FrozenTool> {
  const { action } = tool;
  if ("connection" in action)
    return { ...tool, connection: stores.catalog.referenceTo("connection", action.connection) };
  if (action.kind !== "agent") return tool;
  const chain = [...callers, action.agent].join(" → ");
  if (callers.includes(action.agent))
    return { ...tool, inner: { refusal: `Agents cannot call each other in a circle: ${chain}.` } };
  if (callers.length >= LIMITS.agentDepth) {
    return { ...tool, inner: { refusal: `Agents can be nested ${LIMITS.agentDepth} deep, and no more: ${chain}.` } };
  }
  return { ...tool, inner: { snapshot: await freeze(stores, action.agent, callers) } };
}
