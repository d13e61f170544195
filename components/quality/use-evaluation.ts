import { skipToken, useQueries, useQuery } from "@tanstack/react-query";
import type { Inputs, Outputs } from "@/lib/api/client";
import type { Evaluation } from "@/lib/core/evaluation";
import { api, queries } from "../data/api";
import { useAction } from "../data/use-action";

const POLL_MS = 300;

export type Variant = NonNullable<Inputs["evaluations"]["start"]["variants"]>[number];

export type EvaluationDetails = Outputs["evaluations"]["get"];

function useEvaluation(id: string | undefined): EvaluationDetails | undefined {
  const input = id ? { id } : skipToken;
  return useQuery(
    queries.evaluations.get.queryOptions({
      input,
      refetchInterval: ({ state }) => state.data?.status === "running" && POLL_MS,
    }),
  ).data;
}

const found = (results: { data?: EvaluationDetails }[]) => results.flatMap(({ data }) => data ?? []);

/**
 * An agent's latest evaluation of a kind, polled while it runs. `earlier` has the ones before it, newest first, back to
 * the first that made at least `runs` runs.
 */
export function useEvaluations(agent: string, kind: Evaluation["kind"], runs = 0) {
  const [newest, ...older] =
    useQuery(queries.evaluations.list.queryOptions({ input: { agent, kind } })).data?.items ?? [];
  const latest = useEvaluation(newest?.id);
  const last = older.findIndex(({ total }) => total >= runs);
  const earlier = useQueries({
    queries: older
      .slice(0, last < 0 ? undefined : last + 1)
      .map(({ id }) => queries.evaluations.get.queryOptions({ input: { id } })),
    combine: found,
  });
  const start = useAction((options: Omit<Inputs["evaluations"]["start"], "agent" | "kind">) =>
    api.evaluations.start({ agent, kind, ...options }),
  );
  return { latest, earlier, start: start.mutate, isBusy: start.isPending || latest?.status === "running" };
}
