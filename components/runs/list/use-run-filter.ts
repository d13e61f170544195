import type { Inputs } from "@/lib/api/client";
import { cleared, filterOf, useUrlState } from "../../data/use-url-state";

export type RunFilter = Omit<Inputs["history"]["list"], "limit" | "cursor">;

export type FilterChanges = Partial<Record<keyof RunFilter | "view", string>>;

const KEYS = [
  "agent",
  "snapshot",
  "version",
  "via",
  "startedBy",
  "user",
  "issuer",
  "status",
  "kind",
  "tool",
  "error",
  "from",
  "to",
  "text",
  "conversation",
] as const;

export const NO_FILTER: FilterChanges = cleared(KEYS);

/** The filter and the view (list or charts). Both are in the URL. The server validates the values. */
export function useRunFilter() {
  const [params, change] = useUrlState<keyof FilterChanges>();
  const filter = filterOf(params, KEYS) as RunFilter;
  return { filter, view: params.view, change };
}

export type FilterProps = Pick<ReturnType<typeof useRunFilter>, "filter" | "change">;
