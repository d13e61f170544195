import { Hourglass, LoaderCircle } from "lucide-react";
import { memo, type ReactNode } from "react";
import { type ChatTurn, changesInWords } from "@/lib/core/chat";
import { Stopped, UserMessage } from "../../runs/playground/message";
import { ConfirmationForm } from "../../runs/steps/confirmation-form";
import { Callout } from "../../ui/states";
import { Markdown } from "../../ui/text/markdown";
import { useIsSettled } from "../../ui/use-is-settled";
import type { ChatApi } from "./use-chat";

function Progress({ status, activities }: ChatTurn) {
  if (status !== "queued" && status !== "running") return null;
  return (
    <p role="status" className="flex items-center gap-2 text-muted">
      <LoaderCircle className="animate-spin" />
      <bdi className="truncate first-letter:uppercase">{activities.join(", ") || "Working"}…</bdi>
    </p>
  );
}

type Props = { api: ChatApi; agent: string; turn: ChatTurn; writing: string; forStaff?: ReactNode };

export const TurnView = memo(function TurnView({ api, agent, turn, writing, forStaff }: Props) {
  const { id, input, status, questions: requests } = turn;
  const settled = useIsSettled(requests.map(({ seq }) => seq).join());
  const answer = turn.answer ?? (status === "running" ? writing : "");
  return (
    <article aria-label={input.slice(0, 100)} className="flex flex-col gap-3">
      <UserMessage>{input}</UserMessage>
      {requests.map((request) => (
        <ConfirmationForm
          key={request.seq}
          forVisitor
          runId={id}
          request={request}
          settled={settled}
          onDecide={(decision) => api.decide({ agent, id, ...decision })}
        />
      ))}
      {turn.waitsForStaff && (
        <div role="status" className="flex gap-2 rounded-lg bg-waiting-soft px-3 py-2">
          <Hourglass className="mt-1 text-waiting" />
          <p>
            <span className="font-medium text-waiting">Waiting for staff to confirm.</span> The answer will appear here
            once they have decided. {forStaff}
          </p>
        </div>
      )}
      {answer && <Markdown>{answer}</Markdown>}
      {(!answer || turn.activities.length > 0) && <Progress {...turn} />}
      <Callout>{turn.problem}</Callout>
      <Callout tone="waiting">{changesInWords(turn.changes)}</Callout>
      {status === "cancelled" && <Stopped />}
    </article>
  );
});
