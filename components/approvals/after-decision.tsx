import clsx from "clsx";
import { CircleCheck, CircleSlash } from "lucide-react";
import { titleOf } from "@/lib/core/run/approvals";
import type { RunEvent } from "@/lib/core/run/events";
import { formatTime } from "../ui/format";
import { directionOf } from "../ui/text/direction";
import { ValueView } from "../ui/text/json-view";

/** Shows how the approval request at `seq` ended. Renders nothing while the request is pending. */
export function AfterDecision({ events, seq }: { events: RunEvent[]; seq: number }) {
  const asked = events[seq];
  if (asked?.type !== "confirmation-asked") return null;
  const end = events
    .slice(seq)
    .find((event) => event.type === "stop-requested" || (event.type === "decided" && event.callId === asked.callId));
  if (!end) return null;
  const decided = end.type === "decided" ? end : undefined;
  const approved = decided?.decision === "approve";
  const label = approved ? (decided.body ? "Approved with edits" : "Approved") : "Denied";
  return (
    <div className="rounded-lg border">
      <div
        role="status"
        className={clsx("flex gap-2 rounded-t-lg px-3 py-2", approved ? "bg-good-soft text-good" : "bg-hover")}
      >
        {approved ? <CircleCheck className="mt-0.5" /> : <CircleSlash className="mt-0.5" />}
        <p className="flex-1 font-semibold wrap-anywhere">
          {decided ? `${label} by ${decided.by}` : "The run was stopped before anyone decided"}
        </p>
        <span className="mt-0.5 text-xs">{formatTime(end.at)}</span>
      </div>
      <div className="flex flex-col gap-2 p-3 wrap-anywhere">
        <p dir={directionOf(titleOf(asked.question))} className="font-medium">
          {titleOf(asked.question)}
        </p>
        <ValueView value={decided?.body ?? asked.question.command.body} />
        {decided?.note && (
          <p dir={directionOf(decided.note)} className="text-muted">
            {decided.note}
          </p>
        )}
      </div>
    </div>
  );
}
