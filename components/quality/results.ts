import { type CaseResult, type Evaluation, tableOf } from "@/lib/core/evaluation";
import { sameJson } from "@/lib/core/json/json";

/** By a test's name, its outcomes on each variant. */
export type Results = Map<string, CaseResult[][]>;

/**
 * Each test's latest result, from evaluations that come newest first. Running one test leaves the others' results, as
 * long as they are of the same variants.
 */
export function resultsOf(tests: { name: string; updatedAt: string }[], evaluations: Evaluation[]): Results {
  const editedAt = new Map(tests.map(({ name, updatedAt }) => [name, updatedAt]));
  const results: Results = new Map();
  for (const evaluation of evaluations.toReversed()) {
    if (!sameJson(evaluation.variants, evaluations[0]?.variants)) continue;
    const table = tableOf(evaluation);
    for (const [index, { name }] of evaluation.cases.entries()) {
      const edited = editedAt.get(name);
      // A result says nothing of a test that was edited, replaced or deleted since.
      if (edited && edited <= evaluation.createdAt) results.set(name, table[index] ?? []);
    }
  }
  return results;
}
