export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(1, Math.round(ms))} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

export const dollars = (cost: number | null | undefined): string =>
  cost === null || cost === undefined
    ? "unknown"
    : `$${cost === 0 || cost >= 1 ? cost.toFixed(2) : Number(cost.toPrecision(2)).toLocaleString("en", { maximumFractionDigits: 10 })}`;

/** In the viewer's own time zone. */
export const formatTime = (at: string | number): string =>
  new Date(at).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
  });

export const browserTimeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Removes the most common Markdown marks, for a one-line preview. */
export const withoutMarkdown = (text: string): string => text.replace(/[*`#]/g, "");
