import { skipToken, useQuery } from "@tanstack/react-query";
import type { Inputs } from "@/lib/api/client";
import type { Evaluation } from "@/lib/core/evaluation";
import { api, queries } from "../data/api";
import { useAction } from "../data/use-action";

const POLL_MS = 300;

export type Variant = NonNullable<Inputs["evaluations"]["start"]["variants"]>[number];

function useEvaluation(id: string | undefined): Evaluation | undefined {
  const input = id ? { id } : skipToken;
  return useQuery(
    queries.evaluations.get.queryOptions({
      input,
      refetchInterval: ({ state }) => state.data?.status === "running" && POLL_MS,
    }),
  ).data;
}

/** An agent's latest evaluation of a kind, followed while it runs, and the one before it. */
export function useEvaluations(agent: string, kind: Evaluation["kind"]) {
  const [newest, older] = useQuery(queries.evaluations.list.queryOptions({ input: { agent, kind } })).data?.items ?? [];
  const latest = useEvaluation(newest?.id);
  const previous = useEvaluation(kind === "choice" ? older?.id : undefined);
  const start = useAction((options: Omit<Inputs["evaluations"]["start"], "agent" | "kind">) =>
    api.evaluations.start({ agent, kind, ...options }),
  );
  return { latest, previous, start: start.mutate, isBusy: start.isPending || latest?.status === "running" };
}
