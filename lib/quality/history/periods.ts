import { offsetMsAt } from "../../engine/prompt/clock";
import { SLOT_MS } from "../../store/runs/run-rows";

export type Period = { from: string; to: string; periodMinutes: number; timeZone?: string };

const DAY_MS = 86_400_000;

const roundedDown = (ms: number, unit: number) => Math.floor(ms / unit) * unit;

/**
 * The bars of a chart. With a time zone they follow its clock, so a day runs from midnight to midnight even if it has
 * 23 hours. Without one they are of equal length, and begin at `from`, rounded down to a quarter of an hour.
 */
export function periodsOf({ from, to, periodMinutes, timeZone }: Period): { from: number; to: number }[] {
  const [first, end, width] = [Date.parse(from), Date.parse(to), periodMinutes * 60_000];
  const offsetAt = (at: number) => (timeZone ? offsetMsAt(at, timeZone) : 0);
  const momentOf = (onClock: number) => onClock - offsetAt(onClock - offsetAt(onClock));

  let onClock = roundedDown(first + offsetAt(first), timeZone ? Math.min(width, DAY_MS) : SLOT_MS);
  const periods = [];
  for (let start = Math.min(momentOf(onClock), roundedDown(first, SLOT_MS)); start < end; ) {
    onClock += width;
    const next = momentOf(onClock);
    // An hour that the clocks skip has no length.
    if (next <= start) continue;
    periods.push({ from: start, to: next });
    start = next;
  }
  return periods;
}
