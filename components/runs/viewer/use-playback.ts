import { useEffect, useState } from "react";
import { hasError, pendingApprovals, type RunState } from "@/lib/core/run/run-state";
import { setParamsWithoutRouter, useUrlState } from "../../data/use-url-state";

const STEP_MS = 1100;

/**
 * Position 0 is the message, and 1 to N are the steps. A last position is added for model failures, an error or a stop.
 */
export function lastPosition({ steps, failures, ended }: RunState): number {
  return steps.length + (failures.length > 0 || (ended && ended.status !== "succeeded") ? 1 : 0);
}

/** Opens at the pending approval request, or else the first error, or else the end. */
function openingPosition(state: RunState): number {
  const firstError = state.ended
    ? state.steps.findIndex((step, i) => i >= (state.started.fork?.keep ?? 0) && hasError(step))
    : -1;
  return pendingApprovals(state).length === 0 && firstError >= 0 ? firstError + 1 : lastPosition(state);
}

export function usePlayback(state: RunState) {
  const [{ step }] = useUrlState<"step">();
  const [chosen, setChosen] = useState(step && /^\d+$/.test(step) ? Number(step) : undefined);
  const [playing, setPlaying] = useState(false);
  const last = lastPosition(state);
  const position = Math.min(chosen ?? openingPosition(state), last);

  function go(to: number) {
    setPlaying(false);
    setChosen(Math.max(0, Math.min(to, last)));
  }

  function toggle() {
    if (!playing && position === last) setChosen(0);
    setPlaying(!playing);
  }

  // Debounced, because browsers limit how often the URL can change.
  useEffect(() => {
    const timer =
      chosen === undefined ? undefined : setTimeout(() => setParamsWithoutRouter({ step: String(chosen) }), 150);
    return () => clearTimeout(timer);
  }, [chosen]);

  useEffect(() => {
    if (!playing) return;
    if (position >= last) return setPlaying(false);
    const timer = setTimeout(() => setChosen(position + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, position, last]);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const target = event.target as Element;
      if (
        event.altKey ||
        event.metaKey ||
        target.closest("input, textarea, select, [role=tab], [role=dialog], [role=menu], [role=separator]")
      )
        return;
      const to = {
        ArrowLeft: position - 1,
        ArrowUp: position - 1,
        ArrowRight: position + 1,
        ArrowDown: position + 1,
        Home: 0,
        End: last,
      }[event.key];
      if (to !== undefined) go(to);
      else if (event.key === " " && !target.closest("button, a, summary")) toggle();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });

  return { position, last, playing, go, toggle };
}

export type Playback = ReturnType<typeof usePlayback>;
