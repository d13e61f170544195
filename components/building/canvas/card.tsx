import { Handle, type NodeProps, Position } from "@xyflow/react";
import clsx from "clsx";
import { Hand } from "lucide-react";
import { memo } from "react";
import { StatusIcon } from "../../ui/status";
import type { CardNode } from "./graph";

const HANDLE =
  "size-2 rounded-full border border-edge bg-raised! [&.connectable]:size-2.5 [&.connectable]:hover:bg-accent!";

export const CardView = memo(function CardView({ data, selected, isConnectable }: NodeProps<CardNode>) {
  const { kind, name, title = name, icon: Icon, detail, asks, out, status, current } = data;
  const tone =
    status === "failed"
      ? "border-failed bg-failed-soft"
      : status === "waiting"
        ? "border-waiting bg-waiting-soft"
        : current
          ? "border-accent bg-accent-soft"
          : "border-edge/80 bg-raised";
  return (
    <div
      data-status={status}
      data-current={current || undefined}
      className={clsx(
        "flex size-full items-center gap-2 rounded-lg border px-2.5",
        tone,
        out || kind === "more" ? "border-dashed text-muted" : "shadow-xs",
        selected && "outline-2 outline-accent",
      )}
    >
      <span
        className={clsx(
          "grid size-6.5 shrink-0 place-items-center rounded-md",
          kind === "agent" ? "bg-accent text-on-accent" : "bg-hover text-muted",
        )}
      >
        <Icon />
      </span>
      <div className="min-w-0 flex-1 leading-tight">
        <p title={title} className="truncate font-medium">
          <bdi>{title}</bdi>
        </p>
        <p className="flex items-center gap-1 text-[11px] text-muted">
          {asks && (
            <span className="flex shrink-0 items-center gap-1">
              <Hand className="size-3!" /> Asks first{detail && " ·"}
            </span>
          )}
          <bdi className="truncate">{detail}</bdi>
        </p>
      </div>
      {status && <StatusIcon status={status} />}
      {kind !== "model" && kind !== "agent" && (
        <Handle
          type="target"
          position={Position.Left}
          isConnectable={isConnectable && kind === "tool"}
          className={HANDLE}
        />
      )}
      {kind === "agent" && (
        <Handle id="model" type="target" position={Position.Top} isConnectable={false} className="opacity-0" />
      )}
      {kind === "model" && (
        <Handle type="source" position={Position.Bottom} isConnectable={false} className="opacity-0" />
      )}
      {(kind === "agent" || kind === "tag") && (
        <Handle type="source" position={Position.Right} isConnectable={isConnectable} className={HANDLE} />
      )}
    </div>
  );
});
