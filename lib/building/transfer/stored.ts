import { ReinsError } from "../../core/errors";
import { parseJson } from "../../core/json/json";
import type { Catalog } from "../../store/definitions/catalog";
import type { Stores } from "../../store/stores";
import { publicConnection, publicModel } from "../catalog/secrets";
import { type Item, inOrder } from "./items";

/** Every agent, tool, test and set of questions, without the rows of tables. */
export async function storedItems({ catalog, db }: Stores): Promise<Item[]> {
  const where = { agentId: { in: catalog.list("agent").map(({ id }) => id) } };
  const [tests, sets] = await Promise.all([db.test.findMany({ where }), db.questionSet.findMany({ where })]);
  const nameOf = (agentId: string) => catalog.withId("agent", agentId)?.name ?? "";
  return inOrder([
    ...catalog.list("agent"),
    ...catalog.list("tool"),
    ...tests.map(
      ({ agentId, name, spec }): Item => ({ kind: "test", agent: nameOf(agentId), name, spec: parseJson(spec) }),
    ),
    ...sets.map(
      ({ agentId, questions }): Item => ({
        kind: "questions",
        agent: nameOf(agentId),
        name: nameOf(agentId),
        spec: parseJson(questions),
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

/** Every secret of the models and connections, found as the texts that the API hides. */
export const storedSecrets = (catalog: Catalog): string[] => [
  ...catalog.list("model").flatMap(({ spec }) => hiddenBy(publicModel, spec)),
  ...catalog.list("connection").flatMap(({ spec }) => hiddenBy(publicConnection, spec)),
];
