import type { Inputs } from "@/lib/api/client";
import { useUrlState } from "../../data/use-url-state";

export type RunFilter = Omit<Inputs["history"]["list"], "limit" | "cursor">;

export type FilterChanges = Partial<Record<keyof RunFilter | "view", string>>;

const KEYS = [
  "agent",
  "snapshot",
  "version",
  "via",
  "startedBy",
  "status",
  "kind",
  "tool",
  "error",
  "from",
  "to",
  "text",
  "conversation",
] as const;

export const NO_FILTER: FilterChanges = Object.fromEntries(KEYS.map((key) => [key, ""]));

/** The filter, and whether the list or the charts show it. All of it is in the address; the server checks the values. */
export function useRunFilter() {
  const [params, change] = useUrlState<keyof FilterChanges>();
  const filter = Object.fromEntries(KEYS.filter((key) => params[key]).map((key) => [key, params[key]])) as RunFilter;
  return { filter, view: params.view, change };
}

export type FilterProps = Pick<ReturnType<typeof useRunFilter>, "filter" | "change">;
