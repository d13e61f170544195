import { useQuery } from "@tanstack/react-query";
import { GitFork } from "lucide-react";
import type { ReactNode } from "react";
import { stringifyJson } from "@/lib/core/json/json";
import type { RunEvent } from "@/lib/core/run/events";
import type { RunState } from "@/lib/core/run/run-state";
import { queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { Button } from "../../ui/button";
import { dollars, duration, formatTime } from "../../ui/format";
import { Link } from "../../ui/navigation";
import { Callout, Empty, Loaded } from "../../ui/states";
import { Tabs } from "../../ui/tabs";
import { Code } from "../../ui/text/code";
import { directionOf } from "../../ui/text/direction";
import { ValueView } from "../../ui/text/json-view";
import { Confirmations } from "../steps/confirmation";
import { Part } from "../steps/part";
import { ModelFailures, StepDetails } from "../steps/step-details";
import type { ForkPoint } from "./fork-dialog";
import { Timeline } from "./timeline";
import type { Playback } from "./use-playback";

const Page = ({ children }: { children: ReactNode }) => (
  <div className="flex max-w-4xl flex-col gap-4 p-4">{children}</div>
);

function SentRequest({ id, step }: { id: string; step: number }) {
  const request = useQuery(
    queries.runs.request.queryOptions({ input: { id, step }, staleTime: Infinity, gcTime: 10_000 }),
  );
  return (
    <Loaded query={request}>
      {(body) => (
        <Page>
          <ValueView value={body} />
        </Page>
      )}
    </Loaded>
  );
}

function Opening({ id, state }: { id: string; state: RunState }) {
  const { started } = state;
  return (
    <Page>
      <Part label="message" aside={`${formatTime(started.at)}, from ${started.timeZone}`}>
        <p dir={directionOf(started.input)} className="whitespace-pre-wrap wrap-anywhere">
          {started.input}
        </p>
      </Part>
      {state.steps.length === 0 && <Confirmations runId={id} state={state} />}
      {started.context && (
        <Part label="context">
          <ValueView value={started.context} />
        </Part>
      )}
      {started.previous && (
        <Link href={pathTo.run(started.previous)} className="link w-fit">
          The run before this one in the conversation
        </Link>
      )}
      {started.parent && (
        <Link href={pathTo.run(started.parent)} className="link w-fit">
          The run that called this agent
        </Link>
      )}
    </Page>
  );
}

const Closing = ({ state: { failures, ended } }: { state: RunState }) => (
  <Page>
    <ModelFailures failures={failures} />
    <Callout>{ended?.error?.message}</Callout>
    <Callout tone="info">{ended?.status === "cancelled" && "The run was stopped before it had an answer."}</Callout>
  </Page>
);

type Props = { id: string; state: RunState; events: RunEvent[]; playback: Playback; onFork?(point: ForkPoint): void };

/** What happened at one position of a run, and for a step, what went to the model and came back. */
export function PositionView({ id, state, events, playback: { position, go }, onFork }: Props) {
  const step = state.steps[position - 1];
  const asked = step ?? (position > 0 ? state.failures.at(-1) : undefined);
  const usage = step?.reply.usage;
  const figures = [
    asked?.model.name,
    step && duration(step.ms),
    usage &&
      `${usage.input.toLocaleString("en")} in${usage.cached ? ` (${usage.cached.toLocaleString("en")} cached)` : ""}, ${usage.output.toLocaleString("en")} out`,
    step?.cost !== undefined && dollars(step.cost),
  ];
  const none = (
    <Empty title="No model request here" text="Choose a step to see the request to the model and its reply." />
  );
  const happened = step ? (
    <Page key={position}>
      {position === state.steps.length && <Confirmations runId={id} state={state} />}
      <Callout tone="info">
        {position <= (state.started.fork?.keep ?? 0) && "This step was kept from the run that was forked."}
      </Callout>
      <StepDetails
        run={id}
        step={step}
        actionsFor={(call) =>
          onFork && (
            <Button small look="quiet" icon={GitFork} onClick={() => onFork({ position, call })}>
              Fork with another result
            </Button>
          )
        }
      />
    </Page>
  ) : position === 0 ? (
    <Opening id={id} state={state} />
  ) : (
    <Closing state={state} />
  );
  return (
    <Tabs
      label="Step"
      aside={<p className="truncate pe-2 text-xs text-muted max-sm:hidden">{figures.filter(Boolean).join(" · ")}</p>}
      tabs={[
        { label: "Step", content: happened },
        { label: "Request", content: asked ? <SentRequest id={id} step={position - 1} /> : none },
        {
          label: "Raw reply",
          content: step ? (
            <Page>
              {step.reply.text && (
                <Part label="text">
                  <Code text={step.reply.text} />
                </Part>
              )}
              <Part label="other fields">
                <Code text={stringifyJson({ ...step.reply, text: undefined }, 2)} />
              </Part>
            </Page>
          ) : (
            none
          ),
        },
        { label: "Timeline", content: <Timeline events={events} position={position} onGo={go} /> },
      ]}
    />
  );
}
