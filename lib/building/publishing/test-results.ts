import { hasPassed, tableOf } from "../../core/evaluation";
import type { Database } from "../../store/database";
import { readEvaluation } from "../../store/evaluations";

const EVALUATIONS_SEARCHED = 50;

export type TestResult = { passed: number; total: number; run?: string; at: string };

/** Each test's latest result on exactly this snapshot. Results from before the test's last edit are ignored. */
async function resultsOn(db: Database, agentId: string, snapshot: string, edited: Map<string, Date>) {
  const rows = await db.evaluation.findMany({
    where: { agentId, kind: "tests", data: { contains: snapshot } },
    select: { id: true, createdAt: true },
    orderBy: { id: "desc" },
    take: EVALUATIONS_SEARCHED,
  });
  const results = new Map<string, TestResult>();
  for (const { id, createdAt } of rows) {
    const evaluation = await readEvaluation(db, id);
    const table = tableOf(evaluation);
    for (const [index, { name }] of evaluation.cases.entries()) {
      const caseResults = evaluation.variants.flatMap((variant, place) =>
        variant.snapshot === snapshot ? (table[index]?.[place] ?? []) : [],
      );
      if (results.has(name) || caseResults.length === 0 || createdAt < (edited.get(name) ?? createdAt)) continue;
      const { run } = caseResults.find((result) => !hasPassed(result)) ?? caseResults[0] ?? {};
      const passed = caseResults.filter(hasPassed).length;
      results.set(name, { passed, total: caseResults.length, run, at: evaluation.createdAt });
    }
  }
  return results;
}

/** An agent's tests, with how each did on two of its snapshots. */
export async function testResults(db: Database, agentId: string, before: string | undefined, after: string) {
  const tests = await db.test.findMany({ where: { agentId }, omit: { spec: true }, orderBy: { name: "asc" } });
  const edited = new Map(tests.map(({ name, updatedAt }) => [name, updatedAt]));
  const was = before ? await resultsOn(db, agentId, before, edited) : undefined;
  const is = await resultsOn(db, agentId, after, edited);
  return tests.map(({ name }) => ({ name, before: was?.get(name), after: is.get(name) }));
}
