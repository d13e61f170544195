import { sameJson } from "../json/json";
import type { Failure } from "./events";
import { ownSteps, type RunState, type Step, workedMs } from "./run-state";
import { budgetOf, spentBy } from "./spending";

const FAILURES_IN_A_ROW = 3;
const REPEATS_IN_A_ROW = 5;

const sameCalls = (a: Step, b: Step) =>
  a.calls.length === b.calls.length &&
  a.calls.every(
    ({ command, result }, i) => sameJson(command, b.calls[i]?.command) && sameJson(result, b.calls[i]?.result),
  );

/** Detects a model that keeps failing or repeating itself, so that more steps would not help. */
export function loopDetected(state: RunState): Failure | undefined {
  const steps = ownSteps(state);
  const last = steps.at(-1);
  if (!last) return undefined;
  const inARow = (count: number, test: (step: Step) => boolean) =>
    steps.length >= count && steps.slice(-count).every(test);

  if (inARow(FAILURES_IN_A_ROW, (step) => step.problem !== undefined)) {
    const message = `The model gave ${FAILURES_IN_A_ROW} unusable replies in a row. The last: ${last.problem}`;
    return { code: "unreadable_replies", message };
  }
  const [call] = last.calls;
  if (!call) return undefined;
  const repeats = (step: Step) => sameCalls(step, last);
  if (last.calls.every(({ result }) => result?.isError) && inARow(FAILURES_IN_A_ROW, repeats)) {
    const cause = call.result?.content.slice(0, 500);
    const message = `${call.command.name} failed the same way ${FAILURES_IN_A_ROW} times in a row: ${cause}`;
    return { code: "repeated_failure", message };
  }
  if (inARow(REPEATS_IN_A_ROW, repeats)) {
    const message = `The model repeated ${call.command.name} ${REPEATS_IN_A_ROW} times with the same input and result.`;
    return { code: "repeated_call", message };
  }
  return undefined;
}

const reached = (code: string, limit: string) => ({
  code,
  message: `The run reached its limit of ${limit} without an answer. The limit is in the agent's settings.`,
});

const usedUp = (code: string, what: string) => ({
  code,
  message: `The run used up the ${what} that its caller had left. The limit is in the calling agent's settings.`,
});

export const timeLimitReached = ({ started }: RunState): Failure =>
  reached("time_limit", `${started.limits.maxSeconds} seconds`);

/** The agent's limit that forbids another step, if any. */
export function limitReached(state: RunState): Failure | undefined {
  const { maxSteps, maxSeconds, maxTokens, maxCost } = state.started.limits;
  if (ownSteps(state).length >= maxSteps) return reached("step_limit", `${maxSteps} steps`);
  if (maxSeconds && workedMs(state) >= maxSeconds * 1000) return timeLimitReached(state);
  const budget = budgetOf(state.started);
  if (budget.tokens === undefined && budget.cost === undefined) return undefined;
  const { tokens, cost } = spentBy(state);
  if (budget.tokens !== undefined && tokens >= budget.tokens)
    return budget.tokens === maxTokens
      ? reached("token_limit", `${maxTokens} tokens`)
      : usedUp("token_limit", "tokens");
  if (budget.cost === undefined) return undefined;
  if (cost === undefined) {
    const holder = maxCost ? "The agent" : "The agent's caller";
    return { code: "cost_unknown", message: `${holder} has a cost limit, but ${whyCostIsUnknown(state)}.` };
  }
  if (cost < budget.cost) return undefined;
  return budget.cost === maxCost ? reached("cost_limit", `$${maxCost}`) : usedUp("cost_limit", "money");
}

function whyCostIsUnknown({ cost, steps }: RunState): string {
  if (cost !== undefined) return "the cost of an agent that it called is unknown. Give that agent's model prices";
  return steps.at(-1)?.model.prices
    ? "its model's provider does not report usage"
    : "its model has no prices. Add them under Models";
}
