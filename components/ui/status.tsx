import clsx from "clsx";
import { CircleAlert, CircleCheck, CircleDashed, CircleSlash, Hand, LoaderCircle, type LucideIcon } from "lucide-react";
import type { Status } from "@/lib/core/run/run-state";

export const STATUS_LOOKS: Record<Status, { label: string; icon: LucideIcon; className: string }> = {
  queued: { label: "Queued", icon: CircleDashed, className: "text-muted" },
  running: { label: "Running", icon: LoaderCircle, className: "text-accent" },
  waiting: { label: "Waiting", icon: Hand, className: "text-waiting" },
  succeeded: { label: "Succeeded", icon: CircleCheck, className: "text-muted" },
  failed: { label: "Failed", icon: CircleAlert, className: "text-failed" },
  cancelled: { label: "Stopped", icon: CircleSlash, className: "text-muted" },
};

export function StatusIcon({ status, labelled = true }: { status: Status; labelled?: boolean }) {
  const { label, icon: Icon, className } = STATUS_LOOKS[status];
  return (
    <Icon
      {...(labelled && { role: "img", "aria-label": label })}
      className={clsx(className, status === "running" && "animate-spin")}
    />
  );
}

export const StatusLabel = ({ status }: { status: Status }) => (
  <span className={clsx("inline-flex items-center gap-1.5", STATUS_LOOKS[status].className)}>
    <StatusIcon status={status} labelled={false} /> {STATUS_LOOKS[status].label}
  </span>
);
