import type { Model } from "./definitions/model";
import type { Reply } from "./events";
import { PROVIDERS } from "./providers";

/** In US dollars. Unknown, and never zero, without prices or usage. */
export function costOf(usage: Reply["usage"], { provider, prices }: Model): number | undefined {
  if (!usage || !prices) return undefined;
  const { input, output, cached = 0, cacheWritten = 0 } = usage;
  const { cachedInput = prices.input, cacheWrite = prices.input * (PROVIDERS[provider].cacheWriteFactor ?? 1) } =
    prices;
  const fresh = Math.max(0, input - cached - cacheWritten);
  return (fresh * prices.input + cached * cachedInput + cacheWritten * cacheWrite + output * prices.output) / 1e6;
}
