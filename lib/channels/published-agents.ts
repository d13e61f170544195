import { authorizedAgent, type Caller, isAuthorized } from "../access/authorize";
import { getPerson, principalOfPerson } from "../access/people";
import type { Agent } from "../core/definitions/agent";
import { parseJson } from "../core/json/json";
import type { Principal } from "../core/roles";
import type { Via } from "../core/run/events";
import type { Entry } from "../store/definitions/entry";
import { type GlobalStores, inProject } from "../store/stores";
import { CHANNEL_ROLES } from "./start-turn";

export type PublishedAgent = { name: string; publishedAt: Date; spec: Pick<Agent, "description" | "suggestions"> };

async function authorizedAgents(caller: Caller, via: Via, name?: string): Promise<Entry<"agent">[]> {
  if (name !== undefined) return [await authorizedAgent(caller, CHANNEL_ROLES[via], name)];
  const agents = [];
  for (const agent of caller.catalog.list("agent"))
    if (await isAuthorized(caller, CHANNEL_ROLES[via], { agent: agent.name })) agents.push(agent);
  return agents;
}

/** The published agents that the principal may use through a channel. With `name`, only that agent. */
export async function publishedAgents(caller: Caller, via: Via, name?: string): Promise<PublishedAgent[]> {
  const { db } = caller;
  const agents = await authorizedAgents(caller, via, name);
  const latest = await db.version.groupBy({
    by: ["agentId"],
    // A list of all the ids could exceed the database's limit on parameters.
    where: { agentId: agents.length === 1 ? agents[0]?.id : undefined, withdrawn: false },
    _max: { number: true },
  });
  const rows = await db.version.findMany({
    where: { OR: latest.map(({ agentId, _max }) => ({ agentId, number: _max.number ?? 0 })) },
    omit: { source: true },
  });
  const byId = new Map(rows.map((row) => [row.agentId, row]));
  return agents.flatMap(({ id, name }) => {
    const row = byId.get(id);
    return row ? { name, publishedAt: row.createdAt, spec: parseJson<PublishedAgent["spec"]>(row.profile) } : [];
  });
}

/** What a person can chat with. An agent's audience can include people who have no role in its project. */
export async function agentsInAllProjects(stores: GlobalStores & { principal: Principal }) {
  const { db, definitions, principal: caller } = stores;
  const person = caller.userId && (await getPerson(db, caller.userId));
  const agents = [];
  for (const { id, name: project } of definitions.projects()) {
    if (caller.limitedToProject && id !== caller.projectId) continue;
    const principal = person ? await principalOfPerson(db, person, id) : { ...caller, projectId: id };
    for (const { name, spec } of await publishedAgents({ ...inProject(stores, id), principal }, "chat"))
      agents.push({ project, name, description: spec.description });
  }
  return agents.sort((a, b) => a.name.localeCompare(b.name));
}
