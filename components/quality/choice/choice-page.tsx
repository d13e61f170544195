"use client";

import { useQuery } from "@tanstack/react-query";
import { Grid3x3, Play } from "lucide-react";
import { useState } from "react";
import { type Evaluation, scoreOf } from "@/lib/core/evaluation";
import { sameJson } from "@/lib/core/json/json";
import { count } from "@/lib/core/text/words";
import { AgentHeader } from "../../building/agents/agent-header";
import { useDescriptionEdits } from "../../building/tools/description-edits";
import { queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { formatTime } from "../../ui/format";
import { Link } from "../../ui/navigation";
import { Callout, Empty, Loaded } from "../../ui/states";
import { Outdated, Progress } from "../progress";
import { useEvaluations } from "../use-evaluation";
import { type Cell, cellsOf, isWrong, mistakeOf, nameOf } from "./cells";
import { ConfusionMatrix } from "./confusion-matrix";
import { QuestionList } from "./question-list";

const LISTED = 8;

/** Includes the previous score if both evaluations asked the same questions and finished. */
function scoreInWords(latest: Evaluation, previous?: Evaluation): string {
  const now = scoreOf(latest);
  const before =
    previous?.status === "finished" &&
    latest.status === "finished" &&
    sameJson(previous.cases, latest.cases) &&
    scoreOf(previous);
  return before && before.decided === now.decided
    ? `${before.wrong} wrong of ${before.decided}, now ${now.wrong}`
    : `${now.wrong} wrong of ${now.decided}`;
}

function CellDialog({
  cell,
  evaluation,
  onRun,
  onClose,
}: {
  cell: Cell;
  evaluation: Evaluation;
  onRun(): void;
  onClose(): void;
}) {
  const { expected, picked, results } = cell;
  const descriptions = useDescriptionEdits([expected, picked].filter((tool) => tool !== null));
  const save = useAction(descriptions.save, {
    inPlace: true,
    onDone() {
      onRun();
      onClose();
    },
  });
  const title = isWrong(cell) ? `The model picked ${mistakeOf(cell)}` : `The model correctly picked ${nameOf(picked)}`;
  return (
    <FormDialog
      title={title}
      submit="Save and run again"
      disabled={!descriptions.changed}
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <ul aria-label="Questions in this cell" className="flex list-disc flex-col gap-1 ps-4">
        {results.slice(0, LISTED).map(({ run = "", case: index }) => (
          <li key={run}>
            <Link href={pathTo.run(run)} className="line-clamp-2 hover:text-accent">
              <bdi>{evaluation.cases[index]?.name}</bdi>
            </Link>
          </li>
        ))}
        {results.length > LISTED && <li className="text-muted">and {results.length - LISTED} more</li>}
      </ul>
      {descriptions.fields}
    </FormDialog>
  );
}

function Results({ latest, previous, onRun }: { latest: Evaluation; previous?: Evaluation; onRun(): void }) {
  const [open, setOpen] = useState<Cell>();
  const { undecided } = scoreOf(latest);
  const cause = latest.outcomes.find(({ picked }) => picked === undefined)?.problems[0];
  return (
    <div className="flex flex-col gap-4 p-4">
      <div>
        <p role="status" className="text-lg font-semibold">
          {scoreInWords(latest, previous)}
        </p>
        <p className="text-xs text-muted">
          {latest.variants[0]?.label} · {formatTime(latest.createdAt)}
        </p>
      </div>
      <Callout>
        {cause && `${count(undecided, "question")} got no choice from the model, and did not count. ${cause}`}
      </Callout>
      <ConfusionMatrix cells={cellsOf(latest)} onOpen={setOpen} />
      {open && <CellDialog cell={open} evaluation={latest} onRun={onRun} onClose={() => setOpen(undefined)} />}
    </div>
  );
}

export function ChoicePage({ name: agent }: { name: string }) {
  const questions = useQuery(queries.questions.get.queryOptions({ input: { agent } }));
  const { latest, earlier, start, isBusy } = useEvaluations(agent, "choice");
  const asked = questions.data?.items.map(({ text, expected }) => ({ name: text, expected }));
  const run = () => start({});
  return (
    <>
      <AgentHeader name={agent} view="Tool choice">
        <Button look="primary" icon={Play} disabled={!questions.data?.items.length} busy={isBusy} onClick={run}>
          Ask all
        </Button>
      </AgentHeader>
      {latest && <Progress evaluation={latest} />}
      {latest?.outdated ? (
        <Outdated what="the agent or its tools have" />
      ) : (
        latest && asked && !sameJson(asked, latest.cases) && <Outdated what="the questions have" />
      )}
      <Loaded query={questions}>
        {(stored) => (
          <div className="grid min-h-0 flex-1 max-lg:overflow-y-auto lg:grid-cols-2">
            <QuestionList agent={agent} {...stored} latest={latest} />
            <section
              aria-label="Results"
              className="relative flex min-w-0 flex-col max-lg:order-first max-lg:border-b lg:overflow-y-auto lg:border-s"
            >
              {latest ? (
                <Results latest={latest} previous={earlier[0]} onRun={run} />
              ) : (
                <Empty
                  icon={Grid3x3}
                  title="Does the model pick the right tool?"
                  text="The model gets each question, and only its first choice is checked. No tool is called."
                />
              )}
            </section>
          </div>
        )}
      </Loaded>
    </>
  );
}
