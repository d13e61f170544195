import type { Model } from "./definitions/model";
import type { Usage } from "./events";

/** In US dollars. Unknown, and never zero, without prices or usage. */
export function costOf(usage: Usage | undefined, prices: Model["prices"]): number | undefined {
  if (!usage || !prices) return undefined;
  const { input, output, cached = 0 } = usage;
  return (
    ((input - cached) * prices.input + cached * (prices.cachedInput ?? prices.input) + output * prices.output) / 1e6
  );
}
