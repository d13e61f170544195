import type { Spent } from "./events";
import { ownSteps, type RunState } from "./run-state";

/** What counts against a run's limits: its own steps, estimated where no usage was reported, and its inner runs. */
export function spentBy(state: RunState): Spent {
  let tokens = state.usage.input + state.usage.output;
  let { cost } = state;
  for (const { estimatedTokens = 0, calls } of ownSteps(state)) {
    tokens += estimatedTokens;
    for (const { spent } of calls) {
      if (!spent) continue;
      tokens += spent.tokens;
      cost = cost === undefined || spent.cost === undefined ? undefined : cost + spent.cost;
    }
  }
  return { tokens, cost };
}
