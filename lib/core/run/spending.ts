import type { Model } from "../definitions/model";
import { PROVIDERS } from "../definitions/providers";
import type { Reply, Spent, Started } from "./events";
import { ownSteps, type RunState } from "./run-state";

/** In US dollars. Without prices or usage the cost is undefined, not zero. */
export function costOf(usage: Reply["usage"], { provider, prices }: Model): number | undefined {
  if (!usage || !prices) return undefined;
  const { input, output, cached = 0, cacheWritten = 0 } = usage;
  const { cachedInput = prices.input, cacheWrite = prices.input * (PROVIDERS[provider].cacheWriteFactor ?? 1) } =
    prices;
  const fresh = Math.max(0, input - cached - cacheWritten);
  return (fresh * prices.input + cached * cachedInput + cacheWritten * cacheWrite + output * prices.output) / 1e6;
}

/** Undefined if either cost is unknown. */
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

/** The most that a run may spend: the lower of its own limits and what the calling run had left. */
export const budgetOf = ({ limits, allowance }: Started): Partial<Spent> => ({
  tokens: lower(limits.maxTokens, allowance?.tokens),
  cost: lower(limits.maxCost, allowance?.cost),
});

/** A run's remaining budget, divided among the agents that it calls at once. Undefined if the run has no budget. */
export function allowanceFrom(state: RunState, agents: number): Partial<Spent> | undefined {
  const { tokens, cost } = budgetOf(state.started);
  if (tokens === undefined && cost === undefined) return undefined;
  const spent = spentBy(state);
  return { tokens: tokens && (tokens - spent.tokens) / agents, cost: cost && (cost - (spent.cost ?? cost)) / agents };
}
