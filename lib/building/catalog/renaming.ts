import type { Kind } from "../../core/definitions/kinds";
import type { ChoiceQuestion, Test } from "../../core/definitions/test";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { Statement } from "../../store/database";
import type { Catalog } from "../../store/definitions/catalog";
import type { Edit, Entry, Write } from "../../store/definitions/entry";
import { holdersOf } from "../../store/definitions/references";
import type { Stores } from "../../store/stores";
import { checkToolName } from "./checks";
import { nameTaken, specForName } from "./edits";
import { savingQuestions } from "./tests";

const catalogsUsing = (catalog: Catalog, { sharedWith = [] }: Entry): Catalog[] => [
  catalog,
  ...sharedWith.map((projectId) => catalog.inProject(projectId)),
];

/** Plans renaming a definition, in the definitions that refer to it too. */
export function renaming(catalog: Catalog, kind: Kind, name: string, to: string): Edit {
  const entry = catalog.get(kind, name);
  if (to === name) return {};
  if (catalog.find(kind, to)) throw nameTaken(kind, to);
  if (kind === "tool") checkToolName(to);
  const holders = catalogsUsing(catalog, entry).flatMap((using) =>
    holdersOf(using, entry).map(
      ({ holder, link }): Write => ({
        ...holder,
        spec: link.renamed(to),
        inProject: using === catalog ? undefined : using.projectId,
      }),
    ),
  );
  return { write: [{ ...entry, spec: specForName(entry, to), name: to, formerName: name }, ...holders] };
}

/** The test with `swap` applied to the names of its tools, or to the name of its rubric's model. */
export function renamedInTest(test: Test, kind: Kind, swap: (name: string) => string): Test {
  const { calls, notCalled, rubric } = test.expect;
  if (kind === "model")
    return { ...test, expect: { ...test.expect, rubric: rubric && { ...rubric, model: swap(rubric.model) } } };
  const withTool = <Entry extends { tool: string }>(entry: Entry) => ({ ...entry, tool: swap(entry.tool) });
  return {
    ...test,
    history: test.history?.map((turn) => ("calls" in turn ? { ...turn, calls: turn.calls?.map(withTool) } : turn)),
    mocks: test.mocks.map(withTool),
    expect: { ...test.expect, calls: calls?.map(withTool), notCalled: notCalled?.map(swap) },
  };
}

/**
 * The statements that write a definition's new name into the runs, tests and questions that mention it.
 */
export async function renamingInRows({ db, catalog }: Stores, entry: Entry, to: string): Promise<Statement[]> {
  const { kind, id, name: from } = entry;
  if (kind === "agent") return [db.run.updateMany({ where: { agentId: id }, data: { agent: to } })];
  if (kind === "connection") return [];
  const swap = (name: string) => (name === from ? to : name);
  const mentions = (text: string) => text.includes(JSON.stringify(from));
  const where = {
    agentId: { in: catalogsUsing(catalog, entry).flatMap((each) => each.list("agent").map(({ id }) => id)) },
  };
  const tests = (await db.test.findMany({ where })).filter(({ spec }) => mentions(spec));
  const sets =
    kind === "tool" ? (await db.questionSet.findMany({ where })).filter(({ questions }) => mentions(questions)) : [];
  return [
    ...tests.map(({ agentId, name, spec }) =>
      db.test.updateMany({
        where: { agentId, name },
        data: { spec: stringifyJson(renamedInTest(parseJson(spec), kind, swap)), revision: { increment: 1 } },
      }),
    ),
    ...sets.map(({ agentId, questions }) =>
      savingQuestions(
        db,
        agentId,
        parseJson<ChoiceQuestion[]>(questions).map((question) => ({
          ...question,
          expected: question.expected && swap(question.expected),
        })),
      ),
    ),
  ];
}
