import type { Kind } from "../../core/definitions/kinds";
import type { ChoiceQuestion, Test } from "../../core/definitions/test";
import { invalid } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import { isTimeZone } from "../../engine/prompt/clock";
import type { Prisma } from "../../generated/prisma/client";
import { inThread } from "../../platform/threads/pool";
import type { Database } from "../../store/database";
import type { Catalog, Entry } from "../../store/definitions/catalog";

// An agent's tests and questions, as stored.

export async function testsOf(db: Database, agent: string): Promise<(Test & { name: string; updatedAt: string })[]> {
  const rows = await db.test.findMany({ where: { agent }, orderBy: { name: "asc" } });
  return rows.map(({ name, spec, updatedAt }) => ({
    name,
    updatedAt: updatedAt.toISOString(),
    ...parseJson<Test>(spec),
  }));
}

/** Refuses a test that could not be run or judged. */
export async function checkTest(catalog: Catalog, { timeZone, expect: { rubric, outputSchema } }: Test): Promise<void> {
  if (timeZone !== undefined && !isTimeZone(timeZone))
    throw invalid("timeZone: Not a time zone such as Europe/Berlin.");
  if (rubric) catalog.get("model", rubric.model);
  const problem = outputSchema && (await inThread("problemWithSchema", outputSchema));
  if (problem) throw invalid(`The output schema is not valid: ${problem}.`);
}

export function savingTest(db: Pick<Database, "test">, agent: string, name: string, test: Test) {
  const spec = stringifyJson(test);
  return db.test.upsert({
    where: { agent_name: { agent, name } },
    create: { agent, name, spec, revision: 1 },
    update: { spec, revision: { increment: 1 } },
    select: { revision: true },
  });
}

export async function questionsOf(db: Database, agent: string): Promise<{ items: ChoiceQuestion[]; revision: number }> {
  const row = await db.questionSet.findUnique({ where: { agent } });
  return { items: parseJson(row?.questions ?? "[]"), revision: row?.revision ?? 0 };
}

export function savingQuestions(db: Database, agent: string, items: ChoiceQuestion[]) {
  const questions = stringifyJson(items);
  return db.questionSet.upsert({
    where: { agent },
    create: { agent, questions, revision: 1 },
    update: { questions, revision: { increment: 1 } },
    select: { revision: true },
  });
}

export function renamedIn(test: Test, kind: Kind, swap: (name: string) => string): Test {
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

/** The statements that make runs, tests and questions follow a definition to its new name. */
export async function followingRename(
  db: Database,
  { kind, id, name: from }: Entry,
  to: string,
): Promise<Prisma.PrismaPromise<unknown>[]> {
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
        data: { spec: stringifyJson(renamedIn(parseJson(spec), kind, swap)), revision: { increment: 1 } },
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
