import type { Expectations } from "../../core/definitions/test";
import { stringifyJson, tryParseJson } from "../../core/json/json";
import type { Command } from "../../core/run/events";
import type { RunState } from "../../core/run/run-state";
import { jsonIncludes } from "../../core/run/staging";
import { problemWith } from "../../platform/schema/validate";

type Expected = NonNullable<Expectations["calls"]>[number];

const fits = (command: Command, expected: Expected) =>
  command.name === expected.tool && jsonIncludes(command.body, expected.with ?? {});

/** Matches each expected call to a different actual call, as many as possible, and returns the expected calls that are left. */
function unmatched(expected: Expected[], made: Command[]): Expected[] {
  const owners = new Map<Command, Expected>();
  // A loose expectation may have taken the only call that fits a strict one, so earlier matches are moved if they can be.
  const place = (wanted: Expected, tried: Set<Command>): boolean =>
    made.some((command) => {
      if (tried.has(command) || !fits(command, wanted)) return false;
      const owner = owners.get(command);
      return (!owner || place(owner, tried.add(command))) && Boolean(owners.set(command, wanted));
    });
  return expected.filter((wanted) => !place(wanted, new Set()));
}

function problemsWithCalls({ calls = [], inOrder }: Expectations, made: Command[]): string[] {
  const missing = unmatched(calls, made).map((expected) => {
    const inputs = made.filter(({ name }) => name === expected.tool).map(({ body }) => stringifyJson(body));
    if (inputs.length === 0) return `${expected.tool} was not called.`;
    if (made.some((command) => fits(command, expected))) return `${expected.tool} was called too few times.`;
    return `${expected.tool} should have been called with ${stringifyJson(expected.with)}, but got ${inputs.join(" and ")}.`;
  });
  if (missing.length > 0 || !inOrder) return missing;
  let reached = 0;
  for (const command of made) if (calls[reached] && fits(command, calls[reached] as Expected)) reached++;
  return reached < calls.length ? [`The calls came in another order: ${made.map(({ name }) => name).join(", ")}.`] : [];
}

function problemsWithAnswer(
  { answerHas = [], answerLacks = [], outputSchema }: Expectations,
  answer: string,
): string[] {
  const has = (text: string) => answer.toLowerCase().includes(text.toLowerCase());
  const value = tryParseJson(answer);
  const misfit =
    outputSchema && (value === undefined ? "it is not JSON" : problemWith(outputSchema, value, "the answer"));
  return [
    ...answerHas.filter((text) => !has(text)).map((text) => `The answer lacks "${text}".`),
    ...answerLacks.filter(has).map((text) => `The answer has "${text}".`),
    ...(misfit ? [`The answer does not fit the schema: ${misfit}.`] : []),
  ];
}

function problemsWithCeilings({ maxSteps, maxCost }: Expectations, { steps, cost }: RunState): string[] {
  const problems =
    maxSteps !== undefined && steps.length > maxSteps
      ? [`It took ${steps.length} steps, and may take ${maxSteps}.`]
      : [];
  if (maxCost === undefined) return problems;
  if (cost === undefined)
    return [...problems, "Its cost is unknown, so the ceiling cannot be checked. Give the model prices."];
  return cost > maxCost
    ? [...problems, `It cost $${Number(cost.toPrecision(3))}, and may cost $${maxCost}.`]
    : problems;
}

/** Every expectation that a finished run misses, in words. The rubric is judged elsewhere. */
export function problemsWithRun(expect: Expectations, state: RunState): string[] {
  const { ended, steps } = state;
  const calls = steps.flatMap((step) => step.calls);
  // A rejected call did not happen, so it meets no expectation. But the model tried it, so it fails `notCalled`.
  const made = calls.filter(({ rejection }) => !rejection).map(({ command }) => command);
  const banned = (expect.notCalled ?? []).filter((tool) => calls.some(({ command }) => command.name === tool));
  return [
    ...(ended?.status === "succeeded"
      ? problemsWithAnswer(expect, ended.output ?? "")
      : [ended?.error?.message ?? "The run was stopped."]),
    ...problemsWithCalls(expect, made),
    ...banned.map((tool) => `${tool} was called, and must not be.`),
    ...problemsWithCeilings(expect, state),
  ];
}
