const HOUR = 60;
const DAY = 24 * HOUR;
const PERIODS = [15, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];
const MOST_BARS = 60;
const DEFAULT_DAYS = 14;

/** What to chart: by default the last two weeks, in days that begin at the viewer's midnight. */
export function chartRange(filter: { from?: string; to?: string }, now = new Date()) {
  const to = filter.to ? new Date(filter.to) : new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1);
  const from = filter.from
    ? new Date(filter.from)
    : new Date(to.getFullYear(), to.getMonth(), to.getDate() - DEFAULT_DAYS);
  const minutes = (to.getTime() - from.getTime()) / 60_000;
  const periodMinutes =
    PERIODS.find((period) => minutes / period <= (filter.from ? MOST_BARS : DEFAULT_DAYS + 1)) ?? 365 * DAY;
  const label = (at: string) =>
    new Date(at).toLocaleString("en-GB", {
      day: "numeric",
      month: "short",
      ...(periodMinutes < DAY && { hour: "2-digit", minute: "2-digit" }),
    });
  return { range: { from: filter.from ?? from.toJSON(), to: filter.to ?? to.toJSON() }, periodMinutes, label };
}
