import clsx from "clsx";
import { CircleAlert, CircleCheck } from "lucide-react";

export function PassRate({ passed = 0, total = 0 }: { passed?: number; total?: number }) {
  if (total === 0) return <span className="text-muted">Not run</span>;
  const all = passed === total;
  return (
    <span className={clsx("flex items-center gap-1.5", all ? "text-good" : "text-failed")}>
      {all ? <CircleCheck /> : <CircleAlert />}
      {total > 1 ? `${passed} of ${total}` : all ? "Passed" : "Failed"}
    </span>
  );
}
