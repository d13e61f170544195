import { useQuery } from "@tanstack/react-query";
import { queries } from "../../data/api";

export function ImportProgress({ id }: { id: string }) {
  const { done = 0, total = 0 } =
    useQuery(queries.imports.progress.queryOptions({ input: { id }, refetchInterval: 200, gcTime: 0 })).data ?? {};
  return (
    <span role="status" className="flex items-center gap-2 text-xs text-muted">
      <progress
        aria-label="Progress"
        className="w-28 accent-accent"
        max={total || 1}
        value={total ? done : undefined}
      />
      {total ? `Checked ${done} of ${total} operations` : "Reading the document…"}
    </span>
  );
}
