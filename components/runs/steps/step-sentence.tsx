import { CircleAlert, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { asText, isObject, type Json } from "@/lib/core/json/json";
import type { Call, Step } from "@/lib/core/run/run-state";
import { duration, withoutMarkdown } from "../../ui/format";
import { StatusIcon } from "../../ui/status";
import { statusOfCall } from "./call-status";

export function Sentence({
  icon,
  title,
  detail,
  ms,
}: {
  icon: ReactNode;
  title: string;
  detail?: string;
  ms?: number;
}) {
  return (
    <span className="flex min-h-7 w-full min-w-0 items-center gap-2 text-start">
      {icon}
      <bdi className="max-w-[65%] shrink-0 truncate font-medium">{title}</bdi>
      <bdi className="truncate text-muted">{detail?.slice(0, 200)}</bdi>
      {ms !== undefined && <span className="ms-auto shrink-0 text-xs text-muted">{duration(ms)}</span>}
    </span>
  );
}

/** The first input that has a value, which is nearly always what the call is about. */
function keyArgument(body: Json): string {
  const values = isObject(body) ? Object.values(body) : [body];
  const [first = []] = values
    .map((value) => [value].flat())
    .filter((items) => items.some((item) => item !== null && item !== ""));
  return first.map(asText).join(", ");
}

export const CallSentence = ({ call }: { call: Call }) => (
  <Sentence
    icon={<StatusIcon status={statusOfCall(call)} />}
    title={call.command.name}
    detail={keyArgument(call.edited ?? call.command.body)}
    ms={call.ms}
  />
);

export function StepSentences({ step }: { step: Step }) {
  if (step.problem)
    return (
      <Sentence
        icon={<CircleAlert role="img" aria-label="Failed" className="text-failed" />}
        title="Unusable reply"
        detail={step.problem}
        ms={step.ms}
      />
    );
  if (step.answer !== undefined)
    return (
      <Sentence
        icon={<MessageSquare className="text-muted" />}
        title="Answer"
        detail={withoutMarkdown(step.answer)}
        ms={step.ms}
      />
    );
  return step.calls.map((call) => <CallSentence key={call.id} call={call} />);
}
