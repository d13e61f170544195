import type { Json } from "./json";

/** Whether a value nests deeper than `depth`. It looks no deeper than that, so it cannot overflow the stack. */
export function nestsDeeperThan(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => nestsDeeperThan(item, depth - 1));
}
