import type { Kind } from "../../core/definitions/kinds";
import type { ChoiceQuestion, Test } from "../../core/definitions/test";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { Database, Statement } from "../../store/database";
import type { Catalog, Edit, Entry, Write } from "../../store/definitions/catalog";
import { holdersOf } from "../../store/definitions/references";
import { checkToolName } from "./checks";
import { nameTaken, specForName } from "./edits";
import { savingQuestions } from "./tests";

/** Plans renaming a definition, in the definitions that refer to it too. */
export function renaming(catalog: Catalog, kind: Kind, name: string, to: string): Edit {
  const entry = catalog.get(kind, name);
  if (to === name) return {};
  if (catalog.find(kind, to)) throw nameTaken(kind, to);
  if (kind === "tool") checkToolName(to);
  const holders = holdersOf(catalog, entry).map(({ holder, link }): Write => ({ ...holder, spec: link.renamed(to) }));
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
 * The statements that write a definition's new name into the runs, evaluations, tests and questions that mention it.
 */
export async function renamingInRows(db: Database, { kind, id, name: from }: Entry, to: string): Promise<Statement[]> {
  if (kind === "agent") {
    const move = { where: { agent: from }, data: { agent: to } };
    return [
      db.run.updateMany({ ...move, where: { agentId: id } }),
      db.test.updateMany(move),
      db.questionSet.updateMany(move),
      db.evaluation.updateMany(move),
    ];
  }
  if (kind === "connection") return [];
  const swap = (name: string) => (name === from ? to : name);
  const mentions = (text: string) => text.includes(JSON.stringify(from));
  const tests = (await db.test.findMany()).filter(({ spec }) => mentions(spec));
  const sets = kind === "tool" ? (await db.questionSet.findMany()).filter(({ questions }) => mentions(questions)) : [];
  return [
    ...tests.map(({ agent, name, spec }) =>
      db.test.updateMany({
        where: { agent, name },
        data: { spec: stringifyJson(renamedInTest(parseJson(spec), kind, swap)), revision: { increment: 1 } },
      }),
    ),
    ...sets.map(({ agent, questions }) =>
      savingQuestions(
        db,
        agent,
        parseJson<ChoiceQuestion[]>(questions).map((question) => ({
          ...question,
          expected: question.expected && swap(question.expected),
        })),
      ),
    ),
  ];
}
