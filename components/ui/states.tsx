import type { UseQueryResult } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleAlert, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { directionOf } from "./text/direction";

export function Empty({
  icon: Icon,
  title,
  text,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  text?: string;
  children?: ReactNode;
}) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-2 px-6 py-12 text-center">
      {Icon && <Icon className="mb-1 size-6! text-muted" strokeWidth={1.5} />}
      <p className="font-medium">{title}</p>
      {text && <p className="text-muted">{text}</p>}
      {children && <div className="mt-2 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}

export const Loading = () => (
  <div role="status" className="m-auto flex items-center justify-center gap-2 p-8 text-muted">
    <LoaderCircle className="animate-spin" /> Loading…
  </div>
);

const TONES = {
  failed: { icon: CircleAlert, className: "bg-failed-soft text-failed" },
  waiting: { icon: TriangleAlert, className: "bg-waiting-soft text-waiting" },
  info: { icon: Info, className: "bg-hover text-muted" },
};

type CalloutProps = { tone?: keyof typeof TONES; actions?: ReactNode; className?: string; children: ReactNode };

/** Renders nothing without children, so callers can pass an optional error. */
export function Callout({ tone = "failed", actions, className, children }: CalloutProps) {
  if (!children) return null;
  const { icon: Icon, className: toned } = TONES[tone];
  return (
    <div
      role={tone === "failed" ? "alert" : "status"}
      className={clsx("flex flex-wrap items-start gap-2 rounded-md px-2.5 py-2", toned, className)}
    >
      <Icon className="mt-0.5" />
      <div
        dir={typeof children === "string" ? directionOf(children) : "auto"}
        className="min-w-40 flex-1 whitespace-pre-wrap wrap-anywhere"
      >
        {children}
      </div>
      {actions && <div className="-my-1 flex gap-1.5 text-ink">{actions}</div>}
    </div>
  );
}

/** Renders a query's data, or its loading or error state. Loaded data stays on screen if a refetch fails. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Pick<UseQueryResult<Data>, "data" | "error"> & { refetch(): unknown };
  children(data: Data): ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <Empty icon={CircleAlert} title="This could not be loaded" text={query.error.message}>
      <Button onClick={() => query.refetch()}>Try again</Button>
    </Empty>
  );
}

/** What the server says that an action would do, or why it would refuse. */
export const Consequences = ({ of }: { of: Pick<UseQueryResult<{ consequences: string[] }>, "data" | "error"> }) => (
  <Callout tone="waiting">
    {of.error?.message ?? of.data?.consequences.map((sentence) => `• ${sentence}`).join("\n")}
  </Callout>
);
