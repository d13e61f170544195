import type { ReactNode } from "react";

/** One labelled part of a step. The labels are the protocol's own words: thoughts, command, tool_result. */
export function Part({ label, aside, children }: { label: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={label} className="flex min-w-0 flex-col gap-1.5">
      <div className="flex min-h-5 flex-wrap items-center gap-x-2 text-xs text-muted">
        <h3 className="font-mono font-semibold">{label}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}
