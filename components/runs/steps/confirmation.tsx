import { useQueryClient } from "@tanstack/react-query";
import Link from "next/link";
import { awaitsReply, type PendingApproval, pendingApprovals, type RunState } from "@/lib/core/run/run-state";
import { api, queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { refresh } from "../../data/refresh";
import { useStored } from "../../data/use-stored";
import { Callout } from "../../ui/states";
import { useIsSettled } from "../../ui/use-is-settled";
import { BeTheModel } from "./be-the-model";
import { ConfirmationForm, type Edits } from "./confirmation-form";

function Confirmation({ runId, question, settled }: { runId: string; question: PendingApproval; settled: boolean }) {
  // Edits that were lost while looking at another step would let the unedited call be approved.
  const [edits, setEdits] = useStored<Edits>("tab", `decision/${runId}/${question.seq}`);
  const client = useQueryClient();
  const recount = () => void refresh(client, queries.approvals.count.key());
  return (
    <ConfirmationForm
      question={question}
      settled={settled}
      edits={edits}
      onEdit={setEdits}
      onDecide={(verdict) => api.runs.decide({ id: runId, ...verdict }).finally(recount)}
    />
  );
}

/** A form for each thing that the run is waiting on a person for. */
export function Confirmations({ runId, state }: { runId: string; state: RunState }) {
  const pending = pendingApprovals(state);
  const settled = useIsSettled(pending.map(({ seq }) => seq).join());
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
  return pending.map((question) => (
    <Confirmation key={question.seq} settled={settled} runId={runId} question={question} />
  ));
}
