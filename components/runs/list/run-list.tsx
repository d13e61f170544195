"use client";

import { useQuery } from "@tanstack/react-query";
import { Columns2, Download, Trash2 } from "lucide-react";
import dynamic from "next/dynamic";
import { useState } from "react";
import { toast } from "sonner";
import { count } from "@/lib/core/text/words";
import { API_URL, api, queries } from "../../data/api";
import { useInProject } from "../../data/page-project";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { useCan } from "../../data/use-role";
import { buttonClass } from "../../ui/button";
import { DeleteDialog } from "../../ui/dialog";
import { PageHeader } from "../../ui/layout";
import { Menu } from "../../ui/menu";
import { Link } from "../../ui/navigation";
import { Callout, Loading } from "../../ui/states";
import { Switcher } from "../../ui/switcher";
import { FoundUsers } from "./found-users";
import { RunFilters } from "./run-filters";
import { RunTable } from "./run-table";
import { type RunFilter, useRunFilter } from "./use-run-filter";

const RunCharts = dynamic(async () => (await import("./run-charts")).RunCharts, { ssr: false, loading: Loading });

function UsageAdvice({ agent }: { agent: string }) {
  const findings = useQuery(queries.agents.findings.queryOptions({ input: { name: agent, limit: 1 } })).data?.items;
  const advice = findings?.find(({ code }) => code === "same-calls" || code === "never-calls");
  return (
    <Callout tone="info" className="rounded-none border-b px-4">
      {advice && `${advice.title}. ${advice.reason}`}
    </Callout>
  );
}

function DeleteRuns({
  filter,
  ticked,
  onClose,
}: {
  filter: RunFilter;
  ticked: string[];
  onClose(deleted?: boolean): void;
}) {
  const remove = useAction(
    async () =>
      ticked.length > 0
        ? (await api.history.removeListed({ ids: ticked })).deleted
        : (await api.history.removeMany({ runs: filter })).deleted,
    {
      inPlace: true,
      onDone(deleted) {
        const others =
          ticked.length > deleted
            ? " The others have not ended, or can only be deleted with the run that called them."
            : "";
        toast(`Deleted ${count(deleted, "run")}.${others}`);
        onClose(true);
      },
    },
  );
  const all = Object.keys(filter).length > 0 ? "every run that matches the filter" : "every run";
  return (
    <DeleteDialog
      title={`Delete ${ticked.length > 0 ? count(ticked.length, "run") : all}?`}
      text="This cannot be undone. Runs that have not ended are kept."
      action={remove}
      onClose={() => onClose()}
    />
  );
}

export function RunList() {
  const { filter, view, change } = useRunFilter();
  const inProject = useInProject();
  // The selection is cleared when the filter changes, so that no hidden run is deleted.
  const scope = JSON.stringify(filter);
  const [ticks, setTicks] = useState({ scope, ids: [] as string[] });
  const ticked = ticks.scope === scope ? ticks.ids : [];
  const setTicked = (ids: string[]) => setTicks({ scope, ids });
  const [deleting, setDeleting] = useState(false);
  const [builds, administers] = [useCan("builder"), useCan("admin")];
  const query = filter as Record<string, string>;
  const [first, second] = ticked.toSorted();
  const views = [
    { label: "List", href: pathTo.runs(query), current: view !== "charts" },
    { label: "Charts", href: pathTo.runs({ ...query, view: "charts" }), current: view === "charts" },
  ];
  return (
    <>
      <PageHeader title="Runs" beside={<Switcher label="View" views={views} />}>
        {ticked.length === 1 && <span className="text-xs text-muted">Select another run to compare</span>}
        {first && second && ticked.length === 2 && (
          <Link href={pathTo.comparison(first, second)} className={buttonClass("primary")}>
            <Columns2 /> Compare
          </Link>
        )}
        <a href={inProject(`${API_URL}/exports/runs?${new URLSearchParams(query)}`)} className={buttonClass()}>
          <Download /> Export CSV
        </a>
        {(ticked.length > 0 ? builds : administers) && (
          <Menu
            label="More actions"
            items={[
              {
                label: ticked.length > 0 ? "Delete the selected runs" : "Delete all matching runs",
                icon: Trash2,
                danger: true,
                onSelect: () => setDeleting(true),
              },
            ]}
          />
        )}
      </PageHeader>
      <RunFilters filter={filter} change={change} />
      {filter.user && <FoundUsers user={filter.user} issuer={filter.issuer} />}
      {builds && filter.agent && <UsageAdvice agent={filter.agent} />}
      {view === "charts" ? (
        <RunCharts filter={filter} />
      ) : (
        <RunTable filter={filter} change={change} ticked={ticked} onTick={setTicked} />
      )}
      {deleting && (
        <DeleteRuns
          filter={filter}
          ticked={ticked}
          onClose={(deleted) => {
            setDeleting(false);
            if (deleted) setTicked([]);
          }}
        />
      )}
    </>
  );
}
