import { type Evaluation, hasPassed, tableOf } from "../../core/evaluation";

/** XML cannot hold most control characters in any form. */
const escaped = (text: string) =>
  text
    .replace(/[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
    .replace(/[&<>"\n\r\t]/g, (character) => `&#${character.charCodeAt(0)};`);

/** One suite per agent and variant, and one case per test. A test fails if any of its repeats did. */
export function junitOf(evaluations: Evaluation[]): string {
  const suites = evaluations.flatMap((evaluation) => {
    const table = tableOf(evaluation);
    return evaluation.variants.map(({ label }, variant) => {
      const suite = escaped(`${evaluation.agent} (${label})`);
      const cases = evaluation.cases.map(({ name }, index) => {
        const results = table[index]?.[variant] ?? [];
        const problems =
          results.length === 0 ? ["It was not run."] : [...new Set(results.flatMap((result) => result.problems))];
        const seconds = (results.reduce((sum, { ms }) => sum + ms, 0) / 1000).toFixed(3);
        const rate = `${results.filter(hasPassed).length} of ${results.length} passed.`;
        const failure =
          problems.length > 0
            ? `<failure message="${escaped(problems[0] ?? "")}">${escaped([rate, ...problems].join("\n"))}</failure>`
            : "";
        return {
          failure,
          xml: `    <testcase classname="${suite}" name="${escaped(name)}" time="${seconds}">${failure}</testcase>`,
        };
      });
      const failures = cases.filter(({ failure }) => failure).length;
      return [
        `  <testsuite name="${suite}" tests="${cases.length}" failures="${failures}">`,
        ...cases.map(({ xml }) => xml),
        "  </testsuite>",
      ].join("\n");
    });
  });
  return ['<?xml version="1.0" encoding="UTF-8"?>', "<testsuites>", ...suites, "</testsuites>", ""].join("\n");
}
