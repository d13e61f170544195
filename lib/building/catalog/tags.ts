import type { Agent, TagFilter } from "../../core/definitions/agent";
import { hasTag, matches, tagKey, withTags } from "../../core/definitions/tag-filter";
import type { Tool } from "../../core/definitions/tool";
import { ReinsError } from "../../core/errors";
import type { Catalog } from "../../store/definitions/catalog";
import type { Edit, Write } from "../../store/definitions/entry";

export type ToolChanges = { gains: string[]; loses: string[] };

type Retagged = { name: string; before: string[]; after: string[] };

function changesOf(tools: Retagged[], from: TagFilter, to: TagFilter): ToolChanges {
  const changes: ToolChanges = { gains: [], loses: [] };
  for (const { name, before, after } of tools) {
    const has = matches(to, after);
    if (has !== matches(from, before)) changes[has ? "gains" : "loses"].push(name);
  }
  return changes;
}

const toolsWith = (catalog: Catalog, written?: Map<string, Tool>): Retagged[] =>
  catalog.list("tool").map(({ name, spec }) => ({ name, before: spec.tags, after: (written?.get(name) ?? spec).tags }));

/** The tools that an agent gains and loses when its filter changes. */
export const effectOfFilter = (catalog: Catalog, from: TagFilter, to: TagFilter): ToolChanges =>
  changesOf(toolsWith(catalog), from, to);

/** The agents that would gain or lose a tool by a planned edit of tags and filters. */
export function effectsOf(catalog: Catalog, { write = [] }: Edit): ({ agent: string } & ToolChanges)[] {
  const written = <Spec>(kind: Write["kind"]) =>
    new Map(write.filter((each) => each.kind === kind).map(({ name, spec }) => [name, spec as Spec]));
  const [tools, agents] = [toolsWith(catalog, written<Tool>("tool")), written<Agent>("agent")];
  const retagged = tools.filter(({ before, after }) => before !== after);
  return catalog
    .list("agent")
    .map(({ name, spec }) => {
      const filter = agents.get(name)?.tags;
      return { agent: name, ...changesOf(filter ? tools : retagged, spec.tags, filter ?? spec.tags) };
    })
    .filter(({ gains, loses }) => gains.length + loses.length > 0);
}

/** Plans renaming a tag on every tool and in every filter. If the new name is in use, the two tags are merged. */
export function renamingTag(catalog: Catalog, tag: string, to: string): Edit {
  const renamed = (tags: string[]) =>
    withTags(
      tags.map((each) => (hasTag([tag], each) ? to : each)),
      [],
    );
  const nodeOf = (name: string) => `tag:${tagKey(name)}`;
  const inAgent = ({ tags, layout, ...agent }: Agent): Agent => ({
    ...agent,
    tags: Object.fromEntries(Object.entries(tags).map(([mode, list]) => [mode, list && renamed(list)])),
    layout:
      layout &&
      Object.fromEntries(Object.entries(layout).map(([id, at]) => [id === nodeOf(tag) ? nodeOf(to) : id, at])),
  });
  const tools = catalog.list("tool").filter(({ spec }) => hasTag(spec.tags, tag));
  const agents = catalog.list("agent").filter(({ spec }) => Object.values(spec.tags).some((tags) => hasTag(tags, tag)));
  if (tools.length + agents.length === 0) throw new ReinsError("not_found", `No tool or agent has the tag "${tag}".`);
  return {
    write: [
      ...tools.map((tool) => ({ ...tool, spec: { ...tool.spec, tags: renamed(tool.spec.tags) } })),
      ...agents.map((agent) => ({ ...agent, spec: inAgent(agent.spec) })),
    ],
  };
}
