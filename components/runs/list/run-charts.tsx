import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import type { Outputs } from "@/lib/api/client";
import { count } from "@/lib/core/text/words";
import { queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { browserTimeZone, dollars, duration, formatTime } from "../../ui/format";
import { Section } from "../../ui/layout";
import { Link, useRouter } from "../../ui/navigation";
import { Empty, Loaded } from "../../ui/states";
import type { RunFilter } from "./use-run-filter";

const HOUR = 60;
const DAY = 24 * HOUR;
const PERIODS = [15, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];
const MAX_BARS = 60;
const DEFAULT_DAYS = 14;

/** What to chart: by default the last two weeks, in days that begin at the viewer's midnight. */
function chartRange(filter: { from?: string; to?: string }, now = new Date()) {
  const to = filter.to ? new Date(filter.to) : new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1);
  const from = filter.from
    ? new Date(filter.from)
    : new Date(to.getFullYear(), to.getMonth(), to.getDate() - DEFAULT_DAYS);
  const minutes = (to.getTime() - from.getTime()) / 60_000;
  const periodMinutes =
    PERIODS.find((period) => minutes / period <= (filter.from ? MAX_BARS : DEFAULT_DAYS + 1)) ?? 365 * DAY;
  const label = (at: string) =>
    new Date(at).toLocaleString("en-GB", {
      day: "numeric",
      month: "short",
      ...(periodMinutes < DAY && { hour: "2-digit", minute: "2-digit" }),
    });
  return { range: { from: filter.from ?? from.toJSON(), to: filter.to ?? to.toJSON() }, periodMinutes, label };
}

type Stats = Outputs["history"]["stats"];
type Figures = Stats["total"];

const compact = (n: number) => n.toLocaleString("en", { notation: "compact" });

const METRICS = [
  { key: "runs", title: "Runs", show: compact },
  {
    key: "errorRate",
    title: "Error rate",
    show: (rate: number) => rate.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 }),
    narrows: { error: "any" },
  },
  { key: "meanMs", title: "Mean time", show: (ms: number) => (ms === 0 ? "0" : duration(ms)) },
  { key: "tokens", title: "Tokens", show: compact },
  { key: "cost", title: "Cost", show: dollars },
] as const;

type Metric = (typeof METRICS)[number];

const LISTED = 30;
const TICK = { fontSize: 11, fill: "var(--color-muted)" };

const narrowing = (metric: Metric) => ("narrows" in metric ? metric.narrows : {});

function shown({ key, show }: Metric, figures: Partial<Figures>): string {
  const value = figures[key];
  if (value === null || value === undefined) return key === "cost" && figures.runs ? "unknown" : "–";
  const isPartial = key === "cost" ? figures.unpriced : key === "tokens" && figures.unmetered;
  if (!isPartial) return show(value);
  return key === "tokens" && value === 0 ? "unknown" : `at least ${show(value)}`;
}

type Query = Record<string, string>;

function Chart({
  metric,
  stats,
  query,
  label,
}: {
  metric: Metric;
  stats: Stats;
  query: Query;
  label(at: string): string;
}) {
  const router = useRouter();
  const { key, title, show } = metric;
  const { total, periods } = stats;
  const ofCalls = query.tool && (key === "errorRate" || key === "meanMs");
  const note = ofCalls
    ? `of calls to ${query.tool}`
    : key === "cost" && total.unpriced > 0
      ? `${count(total.unpriced, "run")} with no price`
      : "";
  const open = ({ from, to }: Stats["periods"][number]) =>
    router.push(pathTo.runs({ ...query, ...narrowing(metric), from, to }));
  return (
    <figure aria-label={title} className="min-w-0 border-e border-b p-4">
      <figcaption className="mb-3">
        <p className="truncate text-xs text-muted">
          {title}
          {note && `, ${note}`}
        </p>
        <Link
          href={pathTo.runs({ ...query, ...narrowing(metric) })}
          className="text-lg font-semibold hover:text-accent"
        >
          {shown(metric, total)}
        </Link>
      </figcaption>
      <ResponsiveContainer height={130}>
        <BarChart data={periods} margin={{ top: 6, right: 0, bottom: 0, left: 0 }} title={`${title} over time`}>
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis dataKey="from" tickFormatter={label} tick={TICK} tickLine={false} axisLine={false} minTickGap={28} />
          <YAxis
            width="auto"
            tickFormatter={show}
            tickCount={3}
            allowDecimals={key !== "runs"}
            tick={TICK}
            tickLine={false}
            axisLine={false}
          />
          <Tooltip
            cursor={{ fill: "var(--color-hover)" }}
            isAnimationActive={false}
            content={({ payload: [point] }) =>
              point && (
                <p className="floating px-2 py-1 text-xs">
                  {label(point.payload.from)}: <b>{shown(metric, point.payload)}</b>
                </p>
              )
            }
          />
          <Bar
            dataKey={key}
            fill={key === "errorRate" ? "var(--color-failed)" : "var(--color-accent)"}
            radius={[2, 2, 0, 0]}
            maxBarSize={28}
            cursor="pointer"
            isAnimationActive={false}
            onClick={({ payload }) => open(payload)}
          />
        </BarChart>
      </ResponsiveContainer>
    </figure>
  );
}

function Breakdown({
  by,
  rows,
  query,
}: {
  by: "agent" | "tool";
  rows: (Partial<Figures> & { name: string; deleted?: boolean })[];
  query: Query;
}) {
  const metrics = by === "agent" ? METRICS : METRICS.slice(0, 3);
  return (
    <Section
      title={`By ${by}`}
      text={by === "tool" ? "Errors and time are per call." : undefined}
      className="border-e border-b!"
    >
      <table className="w-full">
        <thead className="text-xs text-muted">
          <tr className="*:pb-1 *:font-normal">
            <th className="text-start">Name</th>
            {metrics.map(({ title }) => (
              <th key={title} className="text-end">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, LISTED).map((row) => (
            <tr key={`${row.name}/${row.deleted}`} className="h-8 border-t">
              <td className="max-w-40 truncate">
                <Link
                  href={pathTo.runs({ ...query, [by]: row.name, view: "charts" })}
                  prefetch={false}
                  className="font-medium hover:text-accent"
                >
                  <bdi>{row.name}</bdi>
                </Link>
                {row.deleted && <span className="ms-1.5 text-xs text-muted">deleted</span>}
              </td>
              {metrics.map((metric) => (
                <td key={metric.key} className="text-end">
                  <Link
                    href={pathTo.runs({ ...query, ...narrowing(metric), [by]: row.name })}
                    prefetch={false}
                    className={
                      metric.key === "errorRate" && row.errorRate ? "text-failed hover:underline" : "hover:underline"
                    }
                  >
                    {shown(metric, row)}
                  </Link>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > LISTED && (
        <p className="text-xs text-muted">
          The busiest {LISTED} of {rows.length}.
        </p>
      )}
    </Section>
  );
}

/** Every figure and bar links to its runs. */
export function RunCharts({ filter }: { filter: RunFilter }) {
  const { range, periodMinutes, label } = chartRange(filter);
  const query = { ...filter, ...range };
  const stats = useQuery(
    queries.history.stats.queryOptions({
      input: { ...query, periodMinutes, timeZone: browserTimeZone() },
      placeholderData: keepPreviousData,
    }),
  );
  const tools = useQuery(
    queries.history.toolStats.queryOptions({ input: query, enabled: stats.isSuccess && !stats.isFetching }),
  );
  return (
    <Loaded query={stats}>
      {(data) =>
        data.total.runs === 0 ? (
          <Empty
            icon={ChartColumn}
            title="Nothing to chart"
            text={`No run matches between ${formatTime(range.from)} and ${formatTime(range.to)}. Widen the filter, or try an agent.`}
          />
        ) : (
          <div className="overflow-x-hidden overflow-y-auto *:-me-px">
            <div className="grid sm:grid-cols-2 lg:grid-cols-6 lg:*:col-span-2 lg:*:nth-[n+4]:col-span-3">
              {METRICS.map((metric) => (
                <Chart key={metric.key} metric={metric} stats={data} query={query} label={label} />
              ))}
            </div>
            <div className="grid lg:grid-cols-2">
              <Breakdown by="agent" rows={data.agents} query={query} />
              <Loaded query={tools}>{({ items }) => <Breakdown by="tool" rows={items} query={query} />}</Loaded>
            </div>
          </div>
        )
      }
    </Loaded>
  );
}
