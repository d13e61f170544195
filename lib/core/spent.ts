import type { Spent, Started } from "./events";
import { ownSteps, type RunState } from "./run-state";

/** Unknown if either is. */
export const sumOfCosts = (a?: number | null, b?: number | null): number | undefined =>
  typeof a === "number" && typeof b === "number" ? a + b : undefined;

/** What counts against a run's limits: its own steps, estimated where no usage was reported, and its inner runs. */
export function spentBy(state: RunState): Spent {
  let tokens = state.usage.input + state.usage.output;
  let { cost } = state;
  for (const { estimatedTokens = 0, calls } of ownSteps(state)) {
    tokens += estimatedTokens;
    for (const { spent } of calls) {
      if (!spent) continue;
      tokens += spent.tokens;
      cost = sumOfCosts(cost, spent.cost);
    }
  }
  return { tokens, cost };
}

const lower = (a?: number, b?: number) => (a === undefined || b === undefined ? (a ?? b) : Math.min(a, b));

/** The most that a run may spend: by its own limits, and by what its caller had left. */
export const budgetOf = ({ limits, allowance }: Started): Partial<Spent> => ({
  tokens: lower(limits.maxTokens, allowance?.tokens),
  cost: lower(limits.maxCost, allowance?.cost),
});

/** What a run has left for each of the agents that it calls at once. Nothing if it has no budget. */
export function allowanceFrom(state: RunState, agents: number): Partial<Spent> | undefined {
  const { tokens, cost } = budgetOf(state.started);
  if (tokens === undefined && cost === undefined) return undefined;
  const spent = spentBy(state);
  return { tokens: tokens && (tokens - spent.tokens) / agents, cost: cost && (cost - (spent.cost ?? cost)) / agents };
}
