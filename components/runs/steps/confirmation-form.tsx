import { useMutation } from "@tanstack/react-query";
import { Hand } from "lucide-react";
import { type JsonObject, sameJson } from "@/lib/core/json/json";
import { approversInWords, titleOf } from "@/lib/core/run/approvals";
import type { Decision } from "@/lib/core/run/events";
import type { PendingApproval } from "@/lib/core/run/run-state";
import { useStored } from "../../data/storage";
import { SchemaForm } from "../../schema/schema-form";
import { Button } from "../../ui/button";
import { Input } from "../../ui/forms/field";
import { Callout } from "../../ui/states";
import { directionOf } from "../../ui/text/direction";
import { ValueView } from "../../ui/text/json-view";

type Edits = { body?: JsonObject; note?: string };

type Props = {
  runId: string;
  request: PendingApproval;
  /** False for a moment after the form appears or moves. Its buttons are disabled until then. */
  settled: boolean;
  /** Hides the tool's name, which means nothing to the person in a chat. */
  forVisitor?: boolean;
  /** Why this person may not approve. They can still deny. */
  refusal?: string;
  onDecide(decision: Omit<Decision, "by"> & Pick<PendingApproval, "callId" | "seq">): Promise<unknown>;
};

/** The form in which a person approves, edits or denies one approval request. */
export function ConfirmationForm({ runId, request, settled, forVisitor, refusal, onDecide }: Props) {
  const { callId, seq, command, inputSchema, reason, text, bound = {}, verdict, approvers } = request;
  // If a reload or a visit to another step lost the edits, the user could approve the unedited call by mistake.
  const [edits = {}, setEdits] = useStored<Edits>("tab", `decision/${runId}/${seq}`);
  const { body = command.body as JsonObject, note = "" } = edits;
  const decide = useMutation({
    mutationFn: (decision: Decision["decision"]) =>
      onDecide({ callId, seq, decision, body, note: note.trim() || undefined }),
  });
  const locked = !settled || decide.isPending;
  const unknown = reason === "outcome-unknown";
  const title = titleOf({ reason, text, command });
  return (
    <form
      aria-label={title}
      className="rounded-lg border border-waiting/40"
      onSubmit={(event) => {
        event.preventDefault();
        decide.mutate("approve");
      }}
      // Only the button approves, and never Enter in a field.
      onKeyDown={(event) => event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault()}
    >
      <div className="sticky top-0 z-1 flex gap-2 rounded-t-lg bg-waiting-soft px-3 py-2 text-waiting">
        <Hand className="mt-0.5" />
        <p dir={directionOf(title)} className="flex-1 font-semibold">
          {title}
        </p>
        {!forVisitor && !title.includes(command.name) && (
          <bdi className="mt-0.5 truncate font-mono text-xs">{command.name}</bdi>
        )}
      </div>
      <div className="flex flex-col gap-3 p-3">
        {verdict?.asks === "staff" && <p className="wrap-anywhere">{verdict.reason}</p>}
        {unknown ? (
          <>
            <p>{text} It may or may not have taken effect. Check in that system before you send it again.</p>
            <ValueView value={command.body} />
          </>
        ) : (
          <SchemaForm schema={inputSchema} value={body} onChange={(changed) => setEdits({ body: changed, note })} />
        )}
        {Object.keys(bound).length > 0 && (
          <section aria-label="Bound inputs" className="flex flex-col gap-1">
            <p className="text-xs font-medium">
              Bound inputs <span className="ms-1 font-normal text-muted">Also sent. The model cannot set them.</span>
            </p>
            <ValueView value={bound} />
          </section>
        )}
        <Callout tone="info">{refusal ?? (approvers && `Needs approval from ${approversInWords(approvers)}.`)}</Callout>
        <Callout>{decide.error?.message}</Callout>
        <div className="flex flex-wrap gap-2 border-t pt-3">
          <Button type="submit" look={unknown ? "plain" : "primary"} disabled={locked || Boolean(refusal)}>
            {unknown ? "Send again" : sameJson(body, command.body) ? "Approve" : "Approve with edits"}
          </Button>
          <Button disabled={locked} onClick={() => decide.mutate("deny")}>
            {unknown ? "Do not send again" : "Deny"}
          </Button>
          <Input
            aria-label="Note to the agent"
            placeholder="Note to the agent"
            className="w-44! flex-auto"
            value={note}
            onChange={(changed) => setEdits({ body, note: changed })}
          />
        </div>
      </div>
    </form>
  );
}
