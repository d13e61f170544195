import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import type { Outputs } from "@/lib/api/client";
import { count } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useCan } from "../../data/use-role";
import { Button, buttonClass } from "../../ui/button";
import { dollars, duration, formatTime, withoutMarkdown } from "../../ui/format";
import { Checkbox } from "../../ui/forms/field";
import { Tag } from "../../ui/forms/tags";
import { Link } from "../../ui/navigation";
import { Empty, Loaded } from "../../ui/states";
import { StatusLabel } from "../../ui/status";
import { type Column, ROW_LINK, Table } from "../../ui/table";
import { Origin, VersionLink } from "./run-origin";
import { type FilterProps, NO_FILTER } from "./use-run-filter";

type RunSummary = Outputs["history"]["list"]["items"][number];

const REFRESH_MS = 3000;

const COLUMNS: Column<RunSummary>[] = [
  { title: "Status", className: "w-29", cell: ({ status }) => <StatusLabel status={status} /> },
  {
    title: "Message",
    cell: ({ id, input, kind }) => (
      <>
        {kind !== "run" && (
          <span className="me-1.5">
            <Tag>{kind}</Tag>
          </span>
        )}
        <Link href={pathTo.run(id)} prefetch={false} className={ROW_LINK}>
          <bdi>{input}</bdi>
        </Link>
      </>
    ),
  },
  {
    title: "Answer",
    className: "text-muted max-xl:hidden",
    cell: ({ outcome: answer }) => <bdi>{withoutMarkdown(answer ?? "")}</bdi>,
  },
  { title: "Agent", className: "w-32 max-md:hidden", cell: ({ agent }) => <bdi>{agent}</bdi> },
  { title: "Version", className: "w-22 max-md:hidden", cell: (run) => <VersionLink {...run} /> },
  {
    title: "User or caller",
    className: "w-36 text-muted max-lg:hidden",
    cell: ({ via, startedBy, user }) => <Origin via={via} by={startedBy} user={user} />,
  },
  {
    title: "Steps",
    className: "w-24 text-end max-sm:hidden",
    cell: ({ steps, errors }) => (
      <>
        {errors > 0 && <span className="me-2 text-xs text-failed">{count(errors, "error")}</span>}
        {steps}
      </>
    ),
  },
  {
    title: "Tokens",
    className: "w-20 text-end max-2xl:hidden",
    cell: ({ tokens, unmetered }) => (unmetered ? "unknown" : tokens.toLocaleString("en")),
  },
  { title: "Cost", className: "w-20 text-end text-muted max-xl:hidden", cell: ({ totalCost }) => dollars(totalCost) },
  { title: "Time", className: "w-18 text-end max-xl:hidden", cell: ({ workedMs }) => duration(workedMs) },
  {
    title: "Started",
    className: "w-39 text-end text-muted max-sm:hidden",
    cell: ({ createdAt }) => formatTime(createdAt),
  },
];

type Props = FilterProps & { ticked: string[]; onTick(ids: string[]): void };

export function RunTable({ filter, change, ticked, onTick }: Props) {
  const builds = useCan("builder");
  const runs = useInfiniteQuery({
    queryKey: ["runs", filter],
    queryFn: ({ pageParam: cursor }) => api.history.list({ ...filter, cursor }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    // A text search reads every run, so it is not polled.
    refetchInterval: ({ state }) => !filter.text && state.data?.pages.length === 1 && REFRESH_MS,
  });
  const tickColumn: Column<RunSummary> = {
    title: "Select",
    header: "",
    className: "w-10 text-clip!",
    cell: ({ id, input }) => (
      <Checkbox
        aria-label={`Select ${input.slice(0, 60)}`}
        className="relative z-1 align-middle"
        value={ticked.includes(id)}
        onChange={(on) => onTick(on ? [...ticked, id] : ticked.filter((other) => other !== id))}
      />
    ),
  };
  const more = runs.hasNextPage && (
    <div className="p-3 text-center">
      <Button busy={runs.isFetchingNextPage} onClick={() => runs.fetchNextPage()}>
        Show older runs
      </Button>
    </div>
  );
  return (
    <Loaded query={runs}>
      {({ pages }) => {
        const rows = pages.flatMap(({ items }) => items);
        if (rows.length > 0)
          return (
            <Table label="Runs" rows={rows} columns={[tickColumn, ...COLUMNS]} keyOf={({ id }) => id} footer={more} />
          );
        return Object.keys(filter).length > 0 ? (
          <Empty title="No run matches">
            <Button onClick={() => change(NO_FILTER)}>Show all runs</Button>
          </Empty>
        ) : (
          <Empty icon={History} title="No runs yet" text="Every message to an agent is recorded here, step by step.">
            <Link href={builds ? "/" : "/chat"} className={buttonClass("primary")}>
              Try an agent
            </Link>
          </Empty>
        );
      }}
    </Loaded>
  );
}
