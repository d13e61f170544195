"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import Link from "next/link";
import type { Outputs } from "@/lib/api/client";
import { STATUSES, type Status } from "@/lib/core/run-state";
import { api } from "../data/api";
import { useAgents } from "../data/lists";
import { pathTo } from "../data/paths";
import { useUrlState } from "../data/use-url-state";
import { Button, buttonClass } from "../ui/button";
import { Select } from "../ui/field";
import { count, dollars, duration, moment } from "../ui/format";
import { PageHeader } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { STATUS_LOOKS, StatusLabel } from "../ui/status";
import { type Column, ROW_LINK, Table } from "../ui/table";

type RunSummary = Outputs["runs"]["list"]["items"][number];

const REFRESH_MS = 3000;

const COLUMNS: Column<RunSummary>[] = [
  { title: "Status", className: "w-32", cell: ({ status }) => <StatusLabel status={status} /> },
  {
    title: "Message",
    cell: ({ id, input }) => (
      <Link href={pathTo.run(id)} prefetch={false} className={ROW_LINK}>
        <bdi>{input}</bdi>
      </Link>
    ),
  },
  {
    title: "Outcome",
    className: "text-muted max-xl:hidden",
    cell: ({ outcome }) => <bdi>{outcome?.replace(/[*`#]/g, "")}</bdi>,
  },
  { title: "Agent", className: "w-36 max-md:hidden", cell: ({ agent }) => <bdi>{agent}</bdi> },
  {
    title: "Steps",
    className: "w-28 text-end max-sm:hidden",
    cell: ({ steps, errors }) => (
      <>
        {errors > 0 && <span className="me-2 text-xs text-failed">{count(errors, "error")}</span>}
        {steps}
      </>
    ),
  },
  { title: "Tokens", className: "w-20 text-end max-lg:hidden", cell: ({ tokens }) => tokens.toLocaleString("en") },
  { title: "Cost", className: "w-22 text-end text-muted max-lg:hidden", cell: ({ cost }) => dollars(cost) },
  { title: "Time", className: "w-20 text-end max-lg:hidden", cell: ({ workedMs }) => duration(workedMs) },
  { title: "Started", className: "w-42 text-end text-muted max-sm:hidden", cell: ({ createdAt }) => moment(createdAt) },
];

export function RunList() {
  const [{ agent, status }, setUrl] = useUrlState<"agent" | "status">();
  const agents = useAgents().data ?? [];
  const runs = useInfiniteQuery({
    queryKey: ["runs", agent, status],
    queryFn: ({ pageParam: cursor }) => api.runs.list({ agent, status: status as Status | undefined, cursor }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data?.pages.length === 1 && REFRESH_MS,
  });
  const more = runs.hasNextPage && (
    <div className="p-3 text-center">
      <Button busy={runs.isFetchingNextPage} onClick={() => runs.fetchNextPage()}>
        Show older runs
      </Button>
    </div>
  );
  return (
    <>
      <PageHeader title="Runs">
        <Select
          aria-label="Agent"
          className="w-40!"
          value={agent}
          options={[["", "All agents"], ...agents.map(({ name }): [string, string] => [name, name])]}
          onChange={(agent) => setUrl({ agent })}
        />
        <Select
          aria-label="Status"
          className="w-32!"
          value={status}
          options={[["", "Any status"], ...STATUSES.map((each): [string, string] => [each, STATUS_LOOKS[each].label])]}
          onChange={(status) => setUrl({ status })}
        />
      </PageHeader>
      <Loaded query={runs}>
        {({ pages }) => {
          const rows = pages.flatMap(({ items }) => items);
          if (rows.length > 0)
            return <Table label="Runs" rows={rows} columns={COLUMNS} keyOf={({ id }) => id} footer={more} />;
          return (
            <Empty
              icon={History}
              title={agent || status ? "No run matches" : "No runs yet"}
              text="Every message to an agent is recorded here, step by step."
            >
              <Link href={agent ? pathTo.agent(agent) : "/"} className={buttonClass("primary")}>
                Try {agent ?? "an agent"}
              </Link>
            </Empty>
          );
        }}
      </Loaded>
    </>
  );
}
