import { Square } from "lucide-react";
import type { Evaluation } from "@/lib/core/evaluation";
import { api } from "../data/api";
import { useAction } from "../data/use-action";
import { Button } from "../ui/button";
import { Callout } from "../ui/states";

export const Outdated = ({ what }: { what: string }) => (
  <Callout tone="waiting" className="rounded-none border-b px-4">
    These results are out of date: {what} changed since.
  </Callout>
);

/** Shows nothing for an evaluation that has finished. */
export function Progress({ evaluation: { id, status, outcomes, total } }: { evaluation: Evaluation }) {
  const stop = useAction(() => api.evaluations.stop({ id }));
  if (status === "finished") return null;
  if (status === "stopped")
    return (
      <Callout tone="waiting" className="rounded-none border-b px-4">
        This was stopped after {outcomes.length} of {total} runs.
      </Callout>
    );
  return (
    <div className="flex shrink-0 items-center gap-3 border-b px-4 py-2">
      <progress aria-label="Progress" value={outcomes.length} max={total} className="h-2 flex-1 accent-accent" />
      <span className="text-xs text-muted">
        {outcomes.length} of {total}
      </span>
      <Button small icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
        Stop
      </Button>
    </div>
  );
}
