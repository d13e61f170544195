import type { ChoiceQuestion, Test } from "../../core/definitions/test";
import { invalid } from "../../core/errors";
import { parseJson, stringifyJson } from "../../core/json/json";
import { isTimeZone } from "../../engine/prompt/clock";
import type { Database } from "../../store/database";
import type { Catalog } from "../../store/definitions/catalog";
import { checkOutputSchema } from "./checks";

// Reads and writes an agent's tests and its questions for the tool-choice check.

export async function testsOf(db: Database, agentId: string): Promise<(Test & { name: string; updatedAt: string })[]> {
  const rows = await db.test.findMany({ where: { agentId }, orderBy: { name: "asc" } });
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
  await checkOutputSchema(outputSchema);
}

export function savingTest(db: Pick<Database, "test">, agentId: string, name: string, test: Test) {
  const spec = stringifyJson(test);
  return db.test.upsert({
    where: { agentId_name: { agentId, name } },
    create: { agentId, name, spec, revision: 1 },
    update: { spec, revision: { increment: 1 } },
    select: { revision: true },
  });
}

export async function questionsOf(
  db: Database,
  agentId: string,
): Promise<{ items: ChoiceQuestion[]; revision: number }> {
  const row = await db.questionSet.findUnique({ where: { agentId } });
  return { items: parseJson(row?.questions ?? "[]"), revision: row?.revision ?? 0 };
}

export function savingQuestions(db: Database, agentId: string, items: ChoiceQuestion[]) {
  const questions = stringifyJson(items);
  return db.questionSet.upsert({
    where: { agentId },
    create: { agentId, questions, revision: 1 },
    update: { questions, revision: { increment: 1 } },
    select: { revision: true },
  });
}
