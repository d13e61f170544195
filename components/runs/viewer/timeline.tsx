import clsx from "clsx";
import { useMemo } from "react";
import type { RunEvent } from "@/lib/core/run/events";
import { type Span, timelineOf, totalOf } from "@/lib/core/run/timeline";
import { duration } from "../../ui/format";
import { Empty } from "../../ui/states";
import { type Column, ROW_LINK, Table } from "../../ui/table";

const KINDS = {
  model: { label: "Model", className: "bg-accent" },
  tool: { label: "Tools", className: "bg-good" },
  waiting: { label: "Waiting for a person", className: "bg-waiting" },
};

/** A wait of hours would flatten everything else, so time in which the run only waited is drawn at most this large. */
const WAITING_SHARE = 0.25;

function scaleOf(spans: Span[]): (time: number) => number {
  const end = Math.max(1, ...spans.map(({ from, ms }) => from + ms));
  const waits = spans.filter(({ kind }) => kind === "waiting");
  const waited = totalOf(spans, "waiting");
  const squeeze = Math.min(1, (WAITING_SHARE * (end - waited + 1)) / (1 - WAITING_SHARE) / (waited || 1));
  const drawn = (time: number) => {
    const before = waits.map((wait) => ({ ...wait, ms: Math.max(0, Math.min(wait.ms, time - wait.from)) }));
    return time - totalOf(before, "waiting") * (1 - squeeze);
  };
  const whole = drawn(end);
  return (time) => (100 * drawn(time)) / whole;
}

export function Timeline({
  events,
  position,
  onGo,
}: {
  events: RunEvent[];
  position: number;
  onGo(position: number): void;
}) {
  const spans = useMemo(() => timelineOf(events), [events]);
  const percent = useMemo(() => scaleOf(spans), [spans]);
  if (spans.length === 0) return <Empty title="No timings yet" />;
  const columns: Column<Span>[] = [
    { title: "Step", className: "w-14 text-muted", cell: (span) => span.position },
    {
      title: "Spent on",
      className: "w-[30%]",
      cell: (span) => (
        <button
          type="button"
          className={clsx(ROW_LINK, "max-w-full", span.position === position ? "text-accent" : "font-normal")}
          onClick={() => onGo(span.position)}
        >
          <span className="sr-only">{KINDS[span.kind].label}: </span>
          <bdi>{span.label}</bdi>
        </button>
      ),
    },
    {
      title: "When",
      cell: ({ kind, from, ms }) => (
        <div
          className={clsx("h-3 min-w-0.5 rounded-xs", KINDS[kind].className)}
          style={{ marginLeft: `${percent(from)}%`, width: `${percent(from + ms) - percent(from)}%` }}
        />
      ),
    },
    { title: "Time", className: "w-22 text-end", cell: ({ ms }) => duration(ms) },
  ];
  return (
    <>
      <dl aria-label="Where the time went" className="flex flex-wrap gap-x-8 gap-y-2 border-b p-4">
        {(Object.keys(KINDS) as Span["kind"][]).map((kind) => (
          <div key={kind}>
            <dt className="flex items-center gap-1.5 text-xs text-muted">
              <span className={clsx("size-2 rounded-xs", KINDS[kind].className)} /> {KINDS[kind].label}
            </dt>
            <dd className="text-base font-semibold">
              {spans.some((span) => span.kind === kind) ? duration(totalOf(spans, kind)) : "none"}
            </dd>
          </div>
        ))}
      </dl>
      <Table label="Timeline" rows={spans} columns={columns} keyOf={(span) => String(spans.indexOf(span))} />
    </>
  );
}
