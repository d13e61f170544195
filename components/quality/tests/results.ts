import { type CaseResult, type Evaluation, tableOf } from "@/lib/core/evaluation";
import { sameJson } from "@/lib/core/json/json";

/** For each test name, the case results of each variant. */
export type Results = Map<string, CaseResult[][]>;

/**
 * Each test's latest result. `evaluations` is newest first. Running one test keeps the other tests' results, if those
 * used the same variants.
 */
export function resultsOf(tests: { name: string; updatedAt: string }[], evaluations: Evaluation[]): Results {
  const editedAt = new Map(tests.map(({ name, updatedAt }) => [name, updatedAt]));
  const results: Results = new Map();
  for (const evaluation of evaluations.toReversed()) {
    if (!sameJson(evaluation.variants, evaluations[0]?.variants)) continue;
    const table = tableOf(evaluation);
    for (const [index, { name }] of evaluation.cases.entries()) {
      const edited = editedAt.get(name);
      // Ignore a result if its test has since been edited, replaced or deleted.
      if (edited && edited <= evaluation.createdAt) results.set(name, table[index] ?? []);
    }
  }
  return results;
}
