"use client";

import { CircleAlert } from "lucide-react";
import { useState } from "react";
import { Group, Panel } from "react-resizable-panels";
import type { RunEvent } from "@/lib/core/run/events";
import { type RunState, statusOf, workedMs } from "@/lib/core/run/run-state";
import { kindOf } from "@/lib/core/run/staging";
import { useCan } from "../../data/use-role";
import { useRun } from "../../data/use-run";
import { buttonClass } from "../../ui/button";
import { duration, formatTime } from "../../ui/format";
import { Tag } from "../../ui/forms/tags";
import { Divider, PageHeader, useIsNarrow } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Empty, Loading } from "../../ui/states";
import { StatusLabel } from "../../ui/status";
import { RunOrigin } from "../list/run-origin";
import { costInWords, tokensInWords } from "../list/usage";
import { ForkDialog, type ForkPoint } from "./fork-dialog";
import { PositionView } from "./position-view";
import { RunActions } from "./run-actions";
import { RunCanvas } from "./run-canvas";
import { PlaybackControls, StepList } from "./step-list";
import { usePlayback } from "./use-playback";

function Viewer({ id, state, events }: { id: string; state: RunState; events: RunEvent[] }) {
  const { started } = state;
  const kind = kindOf(started);
  const playback = usePlayback(state);
  const [forking, setForking] = useState<ForkPoint>();
  const onFork = useCan("builder") ? setForking : undefined;
  const narrow = useIsNarrow();
  const figures = [formatTime(started.at), duration(workedMs(state)), tokensInWords(state), costInWords(state)];
  const steps = (
    <>
      <PlaybackControls {...playback} />
      <StepList state={state} playback={playback} />
    </>
  );
  const details = <PositionView id={id} state={state} events={events} playback={playback} onFork={onFork} />;
  return (
    <>
      <PageHeader
        parent={{ label: "Runs", href: "/runs" }}
        title={started.agent}
        beside={
          <span className="ms-1 flex min-w-0 flex-wrap items-center gap-x-2">
            <StatusLabel status={statusOf(state)} />
            {kind !== "run" && <Tag>{kind}</Tag>}
            <RunOrigin id={id} started={started} />
          </span>
        }
      >
        <p className="me-2 text-xs text-muted max-xl:hidden">{figures.join(" · ")}</p>
        <RunActions id={id} state={state} onFork={() => setForking({ position: playback.position })} />
      </PageHeader>
      {forking && <ForkDialog id={id} state={state} point={forking} onClose={() => setForking(undefined)} />}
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
  const { state, events = [], error } = useRun(id);
  if (state) return <Viewer id={id} state={state} events={events} />;
  if (!error) return <Loading />;
  return (
    <Empty icon={CircleAlert} title="This run could not be loaded" text={error.message}>
      <Link href="/runs" className={buttonClass()}>
        See all runs
      </Link>
    </Empty>
  );
}
