import type { Reply } from "../core/events";

type Counts = Record<"input" | "output" | "cached" | "cacheWritten", unknown>;

const count = (value: unknown) => (Number.isSafeInteger(value) && Number(value) >= 0 ? Number(value) : undefined);

/** Figures that are not counts are left out, since they would spoil every sum that they enter. */
export function usageOf(counts: Counts): Reply["usage"] {
  const [input, output] = [count(counts.input), count(counts.output)];
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cached: count(counts.cached), cacheWritten: count(counts.cacheWritten) || undefined };
}
