"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Inbox as InboxIcon } from "lucide-react";
import { useEffect } from "react";
import type { Outputs } from "@/lib/api/client";
import { approversInWords, pathToApproval, titleOf } from "@/lib/core/run/approvals";
import { queries } from "../data/api";
import { useInProject } from "../data/page-project";
import { useUrlState } from "../data/use-url-state";
import { originOf } from "../runs/list/run-origin";
import { Button, buttonClass } from "../ui/button";
import { Tag } from "../ui/forms/tags";
import { PageHeader, useIsNarrow } from "../ui/layout";
import { Link } from "../ui/navigation";
import { Callout, Empty, Loaded } from "../ui/states";
import { RequestPanel } from "./request-panel";
import { nameOfUser } from "./requester";
import { Expiry, RelativeTime } from "./times";

const REFRESH_MS = 3000;

type WaitingRun = Outputs["approvals"]["list"]["items"][number];

const pathOf = ({ id, pending }: WaitingRun) => pathToApproval(id, pending[0]?.seq ?? 0);

function Row({ run, selected }: { run: WaitingRun; selected: boolean }) {
  const [first, ...more] = run.pending;
  if (!first) return null;
  const user = run.user && nameOfUser(run.user);
  return (
    <li>
      <Link
        href={pathOf(run)}
        prefetch={false}
        aria-current={selected}
        className={clsx("flex flex-col gap-0.5 border-b px-4 py-2.5", selected ? "bg-accent-soft" : "hover:bg-sunken")}
      >
        <span className="flex items-center gap-2 text-xs text-muted">
          <bdi className="truncate">{run.agent}</bdi>
          {run.kind !== "run" && <Tag>{run.kind}</Tag>}
          <span className="ms-auto">
            <RelativeTime at={first.askedAt} />
          </span>
        </span>
        <span className="flex gap-2">
          <bdi className="truncate font-medium">{titleOf(first)}</bdi>
          {more.length > 0 && <span className="shrink-0 text-muted">and {more.length} more</span>}
        </span>
        <bdi className="truncate">{run.input}</bdi>
        <span className="flex justify-between gap-2 text-xs text-muted">
          <bdi className="truncate">
            {user && user !== run.by?.name && `${user} · `}
            {originOf(run.via, run.by)}
          </bdi>
          <Expiry pending={run.pending} />
        </span>
        {first.approvers && (
          <span className="truncate text-xs text-muted">
            {first.refusal ? `Waits for ${approversInWords(first.approvers)}` : "You can approve this"}
          </span>
        )}
      </Link>
    </li>
  );
}

export function Inbox() {
  const [{ run: selected, seq }] = useUrlState<"run" | "seq">();
  const narrow = useIsNarrow();
  const inProject = useInProject();
  const inbox = useInfiniteQuery(
    queries.approvals.list.infiniteOptions({
      input: (cursor: string | undefined) => ({ cursor }),
      initialPageParam: undefined,
      getNextPageParam: (page) => page.next,
      refetchInterval: ({ state }) => REFRESH_MS * (state.data?.pages.length ?? 1),
    }),
  );
  const runs = inbox.data?.pages.flatMap((page) => page.items) ?? [];
  const other = runs.find(({ id }) => id !== selected);
  const next = other && pathOf(other);

  // Putting the selection in the URL keeps it stable while the list changes.
  useEffect(() => {
    if (!selected && !narrow && next) history.replaceState(null, "", inProject(next));
  }, [selected, narrow, next, inProject]);

  const list = (
    <div className={clsx("flex min-w-0 flex-col overflow-y-auto", selected ? "w-96 shrink-0 border-e" : "flex-1")}>
      <Callout className="m-2">
        {inbox.isRefetchError && `This list may be out of date. ${inbox.error.message}`}
      </Callout>
      <Loaded query={inbox}>
        {() =>
          runs.length === 0 ? (
            <Empty
              icon={InboxIcon}
              title="Nothing is waiting"
              text="When an agent needs a person to approve a call, the approval request appears here."
            >
              <Link href="/runs" className={buttonClass()}>
                See the runs
              </Link>
            </Empty>
          ) : (
            <ul aria-label="Waiting for a decision">
              {runs.map((run) => (
                <Row key={run.id} run={run} selected={run.id === selected} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {inbox.hasNextPage && (
        <Button className="m-3" busy={inbox.isFetchingNextPage} onClick={() => inbox.fetchNextPage()}>
          Show more
        </Button>
      )}
    </div>
  );
  const listed = !(narrow && selected);
  return (
    <>
      {listed && <PageHeader title="Approvals" />}
      <div className="flex min-h-0 flex-1">
        {listed && list}
        {selected && <RequestPanel key={selected} id={selected} seq={Number(seq)} next={next} alone={narrow} />}
      </div>
    </>
  );
}
