import { signingSecretOf } from "../../access/chat-links";
import { fromRow } from "../../channels/triggers/store";
import { chatLinkSchema } from "../../core/definitions/chat-link";
import { ReinsError } from "../../core/errors";
import { parseJson } from "../../core/json/json";
import type { Catalog } from "../../store/definitions/catalog";
import type { Stores } from "../../store/stores";
import { publicConnection, publicModel } from "../catalog/secrets";
import { type Item, inOrder } from "./items";

const ofItsAgents = (catalog: Catalog) => ({ where: { agentId: { in: catalog.list("agent").map(({ id }) => id) } } });

/** Everything of the project that files can hold, without the rows of tables. */
export async function storedItems({ catalog, db }: Stores): Promise<Item[]> {
  const [agents, tools, query] = [catalog.list("agent"), catalog.list("tool"), ofItsAgents(catalog)];
  const [tests, sets, triggers, links] = await Promise.all([
    db.test.findMany(query),
    db.questionSet.findMany(query),
    db.trigger.findMany(query),
    db.chatLink.findMany(query),
  ]);
  const names = new Map(agents.map(({ id, name }) => [id, name]));
  const of = (agentId: string, name?: string) => {
    const agent = names.get(agentId) as string;
    return { agent, name: name ?? agent };
  };
  return inOrder([
    ...agents,
    ...tools,
    ...tests.map(({ agentId, name, spec }): Item => ({ kind: "test", ...of(agentId, name), spec: parseJson(spec) })),
    ...sets.map(({ agentId, questions }): Item => ({ kind: "questions", ...of(agentId), spec: parseJson(questions) })),
    ...triggers
      .map(fromRow)
      .map(({ agentId, name, spec, revision }): Item => ({ kind: "trigger", ...of(agentId, name), spec, revision })),
    ...links.map(
      ({ agentId, spec }): Item => ({ kind: "chat", ...of(agentId), spec: chatLinkSchema.parse(parseJson(spec)) }),
    ),
    ...agents.map(
      ({ id, audience = { kind: "project" }, revision }): Item => ({
        kind: "audience",
        ...of(id),
        spec: audience,
        revision,
      }),
    ),
  ]).filter((item) => item.kind !== "questions" || item.spec.length > 0);
}

/** Loads the rows of table tools. A tool may refer to a table that was never uploaded, and then gets no rows. */
export async function withRows({ tables }: Catalog, items: Item[]): Promise<Item[]> {
  const filled: Item[] = [];
  for (const item of items) {
    if (item.kind === "tool" && item.spec.action.kind === "table") {
      const { rows } = await tables
        .load(item.spec.action.table)
        .catch((error) => (error instanceof ReinsError ? { rows: [] } : Promise.reject(error)));
      filled.push({ ...item, rows });
    } else filled.push(item);
  }
  return filled;
}

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn);

function hiddenBy<Spec>(show: (spec: Spec) => object, spec: Spec): string[] {
  const shown = textsIn(show(spec));
  return textsIn(spec).filter((text) => !shown.includes(text));
}

/** The secrets of the project's webhooks and chat links, and the texts of its models and connections that the API hides. */
export async function storedSecrets({ catalog, db, vault }: Stores): Promise<string[]> {
  const query = ofItsAgents(catalog);
  const [triggers, links] = await Promise.all([db.trigger.findMany(query), db.chatLink.findMany(query)]);
  const signing = await Promise.all(links.map(({ agentId }) => signingSecretOf({ db, vault }, agentId)));
  return [
    ...catalog.list("model").flatMap(({ spec }) => hiddenBy(publicModel, spec)),
    ...catalog.list("connection").flatMap(({ spec }) => hiddenBy(publicConnection, spec)),
    ...triggers.map(fromRow).flatMap(({ secret }) => (secret ? vault.open(secret) : [])),
    ...links.map(({ token }) => token),
    ...signing.filter((secret) => secret !== undefined),
  ];
}
