import { History, LoaderCircle } from "lucide-react";
import { memo, useState } from "react";
import { type Step, statusOf, workedMs } from "@/lib/core/run/run-state";
import { kindOf } from "@/lib/core/run/staging";
import { count } from "@/lib/core/text/words";
import { pathTo } from "../../data/paths";
import { useRun, type WatchedRun } from "../../data/use-run";
import { duration } from "../../ui/format";
import { Link } from "../../ui/navigation";
import { Callout } from "../../ui/states";
import { Markdown } from "../../ui/text/markdown";
import { tokensInWords } from "../list/usage";
import { Confirmations } from "../steps/confirmation";
import { ModelFailures, StepDetails } from "../steps/step-details";
import { StepSentences } from "../steps/step-sentence";
import { Stopped, UserMessage } from "./message";
import { readPartialReply } from "./partial-reply";

const StepRow = memo(function StepRow({ run, step }: { run: string; step: Step }) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="block w-full rounded-md px-2 hover:bg-hover"
      >
        <StepSentences step={step} />
      </button>
      {open && (
        <div className="ms-3.5 mt-1 mb-3 border-s ps-3">
          <StepDetails run={run} step={step} />
        </div>
      )}
    </li>
  );
});

function Writing({ writing }: Pick<WatchedRun, "writing">) {
  const { text, isThought } = readPartialReply(writing?.text ?? "");
  if (!isThought) return <Markdown>{text}</Markdown>;
  return (
    <p role="status" className="flex gap-2 text-muted">
      <LoaderCircle className="mt-0.5 animate-spin" />
      <bdi className="line-clamp-3">{(text || writing?.reasoning || "Thinking…").slice(-300)}</bdi>
    </p>
  );
}

/** One message, and the run that answers it. */
export function Turn({ id, run: { state, writing, error } }: { id: string; run: WatchedRun }) {
  if (!state) return <Callout>{error?.message}</Callout>;
  const { started, steps, ended } = state;
  const asksModel =
    !ended && statusOf(state) !== "waiting" && (steps.at(-1)?.calls.every(({ result }) => result) ?? true);
  return (
    <article aria-label={started.input.slice(0, 100)} className="flex flex-col gap-2.5">
      <UserMessage>{started.input}</UserMessage>
      <ol aria-label="Steps" className="-mx-2 empty:hidden">
        {[...steps.entries()].map(([i, step]) => step.answer === undefined && <StepRow key={i} run={id} step={step} />)}
      </ol>
      <Confirmations runId={id} state={state} />
      {!ended && <ModelFailures failures={state.failures} />}
      {asksModel && <Writing writing={writing} />}
      {ended?.output && <Markdown>{ended.output}</Markdown>}
      <Callout>{ended?.error?.message}</Callout>
      {ended?.status === "cancelled" && <Stopped />}
      <p className="flex items-center gap-1.5 text-xs text-muted">
        <Link href={pathTo.run(id)} className="flex items-center gap-1 font-medium hover:text-ink">
          <History /> Replay
        </Link>
        {kindOf(started) === "rehearsal" && "· Rehearsed "}
        {ended && `· ${count(steps.length, "step")} · ${duration(workedMs(state))} · ${tokensInWords(state)}`}
      </p>
    </article>
  );
}

export const EarlierTurn = memo(function EarlierTurn({ id }: { id: string }) {
  return <Turn id={id} run={useRun(id)} />;
});
