// The libraries are heavy, so this file is imported when it is first needed.

import { CronExpressionParser } from "cron-parser";
import cronstrue from "cronstrue";
import type { Schedule } from "../../core/definitions/trigger";
import { invalid, messageOf } from "../../core/errors";

const TIMES_SHOWN = 3;

type Timing = Pick<Schedule, "cron" | "timeZone">;

/** Lord Howe is the only zone whose clocks go forward by half an hour. `standard` is its offset before the shift. */
const LORD_HOWE = { name: /Lord_Howe|LHI/i, standard: "UTC+10:30", shiftMs: 30 * 60_000 };

const parse = (cron: string, tz: string, currentDate: Date) => CronExpressionParser.parse(cron, { tz, currentDate });

/** Whether the clocks went forward within the half hour before `time`. */
function isJustAfterShift(time: Date, timeZone: string): boolean {
  const isSummer = (at: number) =>
    new Date(at).toLocaleString("en", { timeZone, timeZoneName: "longOffset" }).endsWith("+11:00");
  return isSummer(time.getTime()) && !isSummer(time.getTime() - LORD_HOWE.shiftMs);
}

export function nextTime({ cron, timeZone }: Timing, after = new Date()): Date | null {
  const next = parse(cron, timeZone, after).take(1)[0]?.toDate() ?? null;
  if (!next || !LORD_HOWE.name.test(timeZone)) return next;
  // cron-parser fires later for a time in a skipped hour, but drops a time in a skipped half hour.
  for (const standard of parse(cron, LORD_HOWE.standard, after)) {
    if (standard.toDate() >= next) break;
    if (isJustAfterShift(standard.toDate(), timeZone)) return standard.toDate();
  }
  return next;
}

function timesAfter(timing: Timing, after: Date, count: number): Date[] {
  const next = count > 0 && nextTime(timing, after);
  return next ? [next, ...timesAfter(timing, next, count - 1)] : [];
}

/** Describes a schedule in words. This also validates it: an invalid expression, or one that is never due, throws. */
export function describeSchedule(timing: Timing, after = new Date()): { sentence: string; next: string[] } {
  try {
    const words = cronstrue.toString(timing.cron, { use24HourTimeFormat: true });
    const next = timesAfter(timing, after, TIMES_SHOWN).map((time) => time.toISOString());
    if (next.length === 0) throw new Error("it never comes due");
    return { sentence: `${words.replace(/^At [\d:]+$/, "$&, every day")} (${timing.timeZone})`, next };
  } catch (error) {
    const cause = messageOf(error).replace(/^Error: |\.$/g, "");
    throw invalid(`"${timing.cron}" is not a cron expression such as "0 9 * * 1-5": ${cause}.`);
  }
}
