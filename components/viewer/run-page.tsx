"use client";

import { CircleAlert, Square } from "lucide-react";
import Link from "next/link";
import { Group, Panel } from "react-resizable-panels";
import { type RunState, statusOf, workedMs } from "@/lib/core/run-state";
import { api } from "../data/api";
import { pathTo } from "../data/paths";
import { useAction } from "../data/use-action";
import { useRun } from "../data/use-run";
import { Button, buttonClass } from "../ui/button";
import { count, dollars, duration, moment } from "../ui/format";
import { Divider, PageHeader, useIsNarrow } from "../ui/layout";
import { Empty, Loading } from "../ui/states";
import { StatusLabel } from "../ui/status";
import { PositionView } from "./position-view";
import { RunCanvas } from "./run-canvas";
import { StepList, Transport } from "./step-list";
import { usePlayback } from "./use-playback";

function Viewer({ id, state }: { id: string; state: RunState }) {
  const { started, usage, ended } = state;
  const playback = usePlayback(state);
  const stop = useAction(() => api.runs.cancel({ id }));
  const narrow = useIsNarrow();
  const figures = [
    moment(started.at),
    duration(workedMs(state)),
    count(usage.input + usage.output, "token"),
    `cost ${dollars(state.cost)}`,
  ];
  const steps = (
    <>
      <Transport {...playback} />
      <StepList state={state} playback={playback} />
    </>
  );
  const details = <PositionView id={id} state={state} position={playback.position} />;
  return (
    <>
      <PageHeader
        parent={{ label: "Runs", href: "/runs" }}
        title={started.agent}
        beside={
          <span className="ms-1 flex">
            <StatusLabel status={statusOf(state)} />
          </span>
        }
      >
        <p className="me-2 text-xs text-muted max-md:hidden">{figures.join(" · ")}</p>
        {!ended && (
          <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
            Stop
          </Button>
        )}
        <Link href={pathTo.agent(started.agent)} className={buttonClass()}>
          Open the agent
        </Link>
      </PageHeader>
      {narrow ? (
        <>
          <div className="flex max-h-[32%] shrink-0 flex-col border-b">{steps}</div>
          {details}
        </>
      ) : (
        <Group className="min-h-0 flex-1">
          <Panel defaultSize="34%" minSize={300} className="flex h-full flex-col">
            {steps}
            <div className="flex h-[42%] shrink-0 border-t">
              <RunCanvas state={state} position={playback.position} />
            </div>
          </Panel>
          <Divider />
          <Panel minSize={360}>{details}</Panel>
        </Group>
      )}
    </>
  );
}

export function RunPage({ id }: { id: string }) {
  const { state, error } = useRun(id);
  if (state) return <Viewer id={id} state={state} />;
  if (!error) return <Loading />;
  return (
    <Empty icon={CircleAlert} title="This run could not be loaded" text={error.message}>
      <Link href="/runs" className={buttonClass()}>
        See all runs
      </Link>
    </Empty>
  );
}
