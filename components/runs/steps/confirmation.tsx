import { useQuery, useQueryClient } from "@tanstack/react-query";
import { awaitsReply, pendingApprovals, type RunState } from "@/lib/core/run/run-state";
import { api, queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { refresh } from "../../data/refresh";
import { Link } from "../../ui/navigation";
import { Callout } from "../../ui/states";
import { useIsSettled } from "../../ui/use-is-settled";
import { BeTheModel } from "./be-the-model";
import { ConfirmationForm } from "./confirmation-form";

/** The forms for what a run is waiting for: its approval requests, or a reply that a person writes as the model. */
export function Confirmations({ runId, state }: { runId: string; state: RunState }) {
  const client = useQueryClient();
  const recount = () => void refresh(client, queries.approvals.count.key());
  const pending = pendingApprovals(state);
  const settled = useIsSettled(pending.map(({ seq }) => seq).join());
  const restricted = pending.filter(({ approvers }) => approvers).map(({ seq }) => seq);
  const rights = useQuery({
    queryKey: [...queries.approvals.get.key(), runId, restricted],
    queryFn: () => api.approvals.get({ id: runId }),
    enabled: restricted.length > 0,
  }).data?.pending;
  if (awaitsReply(state)) return <BeTheModel key={state.steps.length} id={runId} step={state.steps.length} />;
  const { parent } = state.started;
  if (parent && pending.length > 0) {
    return (
      <Callout tone="waiting">
        This run waits for a decision in{" "}
        <Link href={pathTo.run(parent)} className="link">
          the run that called it
        </Link>
        .
      </Callout>
    );
  }
  return pending.map((request) => (
    <ConfirmationForm
      key={request.seq}
      runId={runId}
      request={request}
      settled={settled}
      refusal={rights?.find(({ seq }) => seq === request.seq)?.refusal}
      onDecide={(decision) => api.runs.decide({ id: runId, ...decision }).finally(recount)}
    />
  ));
}
