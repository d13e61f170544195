"use client";

import clsx from "clsx";
import { Columns2, Diff, Equal } from "lucide-react";
import { useMemo } from "react";
import { type RunState, statusOf, workedMs } from "@/lib/core/run/run-state";
import { count } from "@/lib/core/text/words";
import { pathTo } from "../../data/paths";
import { useRun } from "../../data/use-run";
import { useUrlState } from "../../data/use-url-state";
import { buttonClass } from "../../ui/button";
import { duration, formatTime } from "../../ui/format";
import { PageHeader } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Callout, Empty, Loading } from "../../ui/states";
import { StatusLabel } from "../../ui/status";
import { directionOf } from "../../ui/text/direction";
import { RunOrigin } from "../list/run-origin";
import { costInWords, tokensInWords } from "../list/usage";
import { StepDetails } from "../steps/step-details";
import { PositionSentence } from "../viewer/step-list";
import { align } from "./align";

type Side = { side: "a" | "b"; id: string; state: RunState };

const HALVES = "grid grid-cols-2 *:min-w-0";

function Heading({ id, state }: Side) {
  const { started, steps, ended } = state;
  const figures = [
    formatTime(started.at),
    steps.at(-1)?.model.name,
    duration(workedMs(state)),
    tokensInWords(state),
    costInWords(state),
  ];
  return (
    <div className="flex flex-col gap-0.5 px-4 py-2.5 first:border-e">
      <p className="flex flex-wrap items-center gap-x-3">
        <Link href={pathTo.run(id)} className="link font-medium">
          {started.agent}
          {started.fork && ", fork"}
        </Link>
        <StatusLabel status={statusOf(state)} />
        <RunOrigin id={id} started={started} />
      </p>
      <p className="text-xs text-muted">{figures.filter(Boolean).join(" · ")}</p>
      <Callout className="mt-1">{ended?.error?.message}</Callout>
    </div>
  );
}

function Details({ id, state, position }: { id: string; state: RunState; position?: number }) {
  const step = position ? state.steps[position - 1] : undefined;
  return (
    <div className="p-4 first:border-e">
      {step && <StepDetails run={id} step={step} />}
      {position === 0 && (
        <p dir={directionOf(state.started.input)} className="whitespace-pre-wrap wrap-anywhere">
          {state.started.input}
        </p>
      )}
    </div>
  );
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

function Aligned({ a, b }: { a: Side; b: Side }) {
  const [{ row }, setUrl] = useUrlState<"row">();
  const pairs = useMemo(() => align(a.state, b.state), [a.state, b.state]);
  const differences = pairs.filter(({ difference }) => difference).length;
  const open = row ? Number(row) : pairs.findIndex(({ difference }) => difference);
  return (
    <>
      <PageHeader
        parent={{ label: "Runs", href: "/runs" }}
        title="Comparison"
        beside={
          <p className="ms-1 text-muted">
            {differences === 0 ? "The steps are the same." : count(differences, "difference")}
          </p>
        }
      />
      <div className={clsx(HALVES, "border-b")}>
        <Heading {...a} />
        <Heading {...b} />
      </div>
      <ol aria-label="Steps" className="relative min-h-0 flex-1 overflow-y-auto">
        {[...pairs.entries()].map(([index, pair]) => (
          <li
            key={index}
            ref={index === open ? reveal : undefined}
            className="border-b [contain-intrinsic-size:auto_37px] [content-visibility:auto]"
          >
            <button
              type="button"
              aria-expanded={index === open}
              onClick={() => setUrl({ row: String(index === open ? -1 : index) })}
              className={clsx(HALVES, "w-full hover:bg-hover", pair.difference && "bg-waiting-soft")}
            >
              {[a, b].map(({ side, state }) => (
                <span key={side} className="flex items-center gap-2 px-4 py-1 first:border-e">
                  <span className="w-5 shrink-0 text-xs text-muted">{pair[side] || ""}</span>
                  <span className="min-w-0 flex-1 overflow-hidden">
                    {pair[side] !== undefined && <PositionSentence state={state} position={pair[side]} />}
                  </span>
                  {side === "b" && (
                    <span
                      className={clsx(
                        "flex items-center justify-end gap-1 text-xs sm:w-36",
                        pair.difference ? "text-waiting" : "text-muted",
                      )}
                    >
                      <span className="max-sm:sr-only">{pair.difference ?? "The same"}</span>{" "}
                      {pair.difference ? <Diff /> : <Equal />}
                    </span>
                  )}
                </span>
              ))}
            </button>
            {index === open && (
              <div className={clsx(HALVES, "border-t")}>
                {[a, b].map(({ side, id, state }) => (
                  <Details key={side} id={id} state={state} position={pair[side]} />
                ))}
              </div>
            )}
          </li>
        ))}
      </ol>
    </>
  );
}

export function Comparison() {
  const [{ a, b }] = useUrlState<"a" | "b">();
  const [first, second] = [useRun(a), useRun(b)];
  if (a && b && first.state && second.state)
    return <Aligned a={{ side: "a", id: a, state: first.state }} b={{ side: "b", id: b, state: second.state }} />;
  const error = first.error ?? second.error;
  if (a && b && !error) return <Loading />;
  return (
    <Empty
      icon={Columns2}
      title="Choose two runs"
      text={error?.message ?? "Select two runs in the list to compare them step by step."}
    >
      <Link href="/runs" className={buttonClass("primary")}>
        See all runs
      </Link>
    </Empty>
  );
}
