import type { Agent } from "../../core/definitions/agent";
import { CONNECTION_KIND, type Connection } from "../../core/definitions/connection";
import type { Kind } from "../../core/definitions/kinds";
import { matches } from "../../core/definitions/tag-filter";
import type { NamedTool, Tool } from "../../core/definitions/tool";
import { invalid } from "../../core/errors";
import type { Catalog } from "./catalog";
import type { Entry, Write } from "./entry";

/** A reference by name from one definition to another. `renamed` returns the first one's spec with a new name in it. */
type Link = { kind: Kind; name: string; renamed(to: string): Write["spec"] };

function linksOf({ kind, spec }: Write): Link[] {
  if (kind === "agent") {
    const agent = spec as Agent;
    const { model, fallbackModel } = agent;
    return [...new Set([model, fallbackModel ?? model])].map((name) => {
      const swap = <Name>(held: Name, to: string) => (held === name ? to : held);
      return {
        kind: "model",
        name,
        renamed: (to) => ({ ...agent, model: swap(model, to), fallbackModel: swap(fallbackModel, to) }),
      };
    });
  }
  if (kind !== "tool") return [];
  const tool = spec as Tool;
  const { action } = tool;
  if ("connection" in action) {
    return [
      {
        kind: "connection",
        name: action.connection,
        renamed: (to) => ({ ...tool, action: { ...action, connection: to } }),
      },
    ];
  }
  if (action.kind !== "agent") return [];
  return [{ kind: "agent", name: action.agent, renamed: (to) => ({ ...tool, action: { ...action, agent: to } }) }];
}

export function ofKind(connection: Entry<"connection">, action: keyof typeof CONNECTION_KIND): Connection {
  const { name, spec } = connection;
  if (spec.kind === CONNECTION_KIND[action]) return spec;
  throw invalid(
    `This needs a connection of the kind ${CONNECTION_KIND[action]}, and "${name}" is of the kind ${spec.kind}.`,
  );
}

export function checkLinks(catalog: Catalog, definition: Write): void {
  const broken = linksOf(definition).find(({ kind, name }) => !catalog.find(kind, name));
  if (broken) throw invalid(`There is no ${broken.kind} named "${broken.name}". Add it first.`);
  const { action } = definition.spec as Partial<Tool>;
  if (action && "connection" in action) ofKind(catalog.get("connection", action.connection), action.kind);
}

/** The definitions that name this one, and so would break without it. */
export const holdersOf = (catalog: Catalog, target: Entry): { holder: Entry; link: Link }[] =>
  [...catalog.list("agent"), ...catalog.list("tool")].flatMap((holder) =>
    linksOf(holder)
      .filter(({ kind, name }) => kind === target.kind && name === target.name)
      .map((link) => ({ holder, link })),
  );

export const allTools = (catalog: Catalog): readonly NamedTool[] =>
  catalog.derive("tools", () => catalog.list("tool").map(({ name, spec }) => ({ name, ...spec })));

export const toolsOf = (catalog: Catalog, agent: Agent): NamedTool[] =>
  allTools(catalog).filter((tool) => matches(agent.tags, tool.tags));

/** What uses a definition: those that name it, or for a tool, the agents whose filter matches it. */
export function usersOf(catalog: Catalog, entry: Entry): Entry[] {
  if (entry.kind !== "tool") return holdersOf(catalog, entry).map(({ holder }) => holder);
  return catalog.list("agent").filter(({ spec }) => matches(spec.tags, (entry.spec as Tool).tags));
}
