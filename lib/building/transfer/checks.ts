import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { checkTrigger, checkTriggerCount } from "../../channels/triggers/store";
import { invalid, ReinsError } from "../../core/errors";
import type { Catalog } from "../../store/definitions/catalog";
import { checkLinks } from "../../store/definitions/references";
import { checkAgent, checkBindings, checkTool, checkToolName } from "../catalog/checks";
import { checkTest } from "../catalog/tests";
import type { Compared } from "./compare";
import type { Item } from "./items";
import { noSuchAgent, type Problem } from "./problems";

/** Checking a tool occupies a worker thread, and runs need those threads too. */
const CHECKS_AT_ONCE = Math.min(4, availableParallelism());

function agentNamedBy(item: Item): string | undefined {
  if ("agent" in item) return item.agent;
  return item.kind === "tool" && item.spec.action.kind === "agent" ? item.spec.action.agent : undefined;
}

async function problemsBy(
  check: (entry: Compared) => unknown,
  entry: Compared,
  ...field: string[]
): Promise<Problem[]> {
  try {
    await check(entry);
    return [];
  } catch (error) {
    if (!(error instanceof ReinsError && error.status < 500 && entry.place)) throw error;
    return [{ file: entry.place.file, path: [...entry.place.path, ...field], message: error.message }];
  }
}

const LINK_FIELDS: Partial<Record<Item["kind"], string[]>> = { agent: ["model"], tool: ["action"] };

/** Where the files name a model, connection or agent that would not be there once they are applied. */
export async function missingLinks(catalog: Catalog, compared: Compared[]): Promise<Problem[]> {
  const agents = new Set(catalog.list("agent").map(({ name }) => name));
  for (const { item, change } of compared.filter(({ item }) => item.kind === "agent")) {
    if (change === "create") agents.add(item.name);
    if (change === "delete") agents.delete(item.name);
  }
  function check({ item, change }: Compared): void {
    const agent = agentNamedBy(item);
    if (agent && !agents.has(agent)) throw invalid(noSuchAgent(agent));
    if (!agent && change && (item.kind === "agent" || item.kind === "tool")) checkLinks(catalog, item);
  }
  const given = compared.filter(({ place }) => place);
  return (
    await Promise.all(given.map((entry) => problemsBy(check, entry, ...(LINK_FIELDS[entry.item.kind] ?? []))))
  ).flat();
}

/** Validates each new or changed item as its PUT operation would. */
export async function validationProblems(catalog: Catalog, compared: Compared[]): Promise<Problem[]> {
  const triggers = new Map<string, number>();
  for (const { item, change } of compared)
    if (item.kind === "trigger" && change !== "delete") triggers.set(item.agent, (triggers.get(item.agent) ?? 0) + 1);

  async function check({ item }: Compared): Promise<void> {
    if (item.kind === "trigger") {
      checkTriggerCount(triggers.get(item.agent) ?? 0);
      await checkTrigger(item.spec);
    }
    if (item.kind === "agent") await checkAgent(item.spec);
    if (item.kind === "test") await checkTest(catalog, item.spec);
    if (item.kind !== "tool") return;
    checkToolName(item.name);
    checkBindings(item.spec, catalog.find("tool", item.name)?.spec);
    await checkTool({ name: item.name, ...item.spec });
  }
  const written = compared.filter(({ place, change }) => place && change);
  return (await pLimit(CHECKS_AT_ONCE).map(written, (entry) => problemsBy(check, entry))).flat();
}
