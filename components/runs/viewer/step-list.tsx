import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ChevronLeft, ChevronRight, Pause, Play, User } from "lucide-react";
import { useEffect, useRef } from "react";
import { type RunState, statusOf } from "@/lib/core/run/run-state";
import { IconButton } from "../../ui/button";
import { STATUS_LOOKS, StatusIcon } from "../../ui/status";
import { Sentence, StepSentences } from "../steps/step-sentence";
import type { Playback } from "./use-playback";

export function PlaybackControls({ position, last, playing, go, toggle }: Playback) {
  return (
    <div className="flex h-10 shrink-0 items-center gap-0.5 border-b px-2">
      <IconButton small label={playing ? "Pause" : "Play"} icon={playing ? Pause : Play} onClick={toggle} />
      <IconButton
        small
        label="Previous step"
        icon={ChevronLeft}
        disabled={position === 0}
        onClick={() => go(position - 1)}
      />
      <IconButton
        small
        label="Next step"
        icon={ChevronRight}
        disabled={position === last}
        onClick={() => go(position + 1)}
      />
      <input
        type="range"
        aria-label="Step"
        min={0}
        max={last}
        value={position}
        onChange={(event) => go(event.target.valueAsNumber)}
        className="mx-2 min-w-0 flex-1"
      />
      <span className="pe-2 text-xs text-muted">
        {position} / {last}
      </span>
    </div>
  );
}

export function PositionSentence({ state, position }: { state: RunState; position: number }) {
  if (position === 0)
    return <Sentence icon={<User className="text-muted" />} title="Message" detail={state.started.input} />;
  const step = state.steps[position - 1];
  if (step) return <StepSentences step={step} />;
  const status = statusOf(state);
  return (
    <Sentence
      icon={<StatusIcon status={status} labelled={false} />}
      title={state.ended ? STATUS_LOOKS[status].label : "Retrying"}
      detail={(state.ended ?? state.failures.at(-1))?.error?.message}
    />
  );
}

export function StepList({
  state,
  playback: { position, last, playing, go },
}: {
  state: RunState;
  playback: Playback;
}) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: last + 1,
    getScrollElement: () => scroller.current,
    estimateSize: () => 34,
    overscan: 12,
  });
  useEffect(() => void virtual.scrollToIndex(position), [virtual, position]);
  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto p-1.5">
      <ol aria-label="Steps" className="relative" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            data-index={index}
            ref={virtual.measureElement}
            className="absolute inset-x-0"
            style={{ top: start }}
          >
            <button
              type="button"
              aria-current={index === position ? "step" : undefined}
              onClick={() => go(index)}
              className={clsx(
                "flex w-full gap-1 rounded-md py-0.75 pe-2.5 outline-offset-[-2px]",
                index === position ? "bg-accent-soft" : "hover:bg-hover",
                playing && index > position && "opacity-40",
              )}
            >
              <span className="w-7 shrink-0 text-center text-xs leading-7 text-muted">
                {index > 0 && index <= state.steps.length && index}
              </span>
              <span className="min-w-0 flex-1">
                <PositionSentence state={state} position={index} />
              </span>
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}
