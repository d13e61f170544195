// The libraries are heavy, so this file is imported when it is first needed.

import { CronExpressionParser } from "cron-parser";
import cronstrue from "cronstrue";
import type { Schedule } from "../core/definitions/trigger";
import { invalid, messageOf } from "../core/refusal";

const TIMES_SHOWN = 3;

type Timing = Pick<Schedule, "cron" | "timeZone">;

const timesAfter = ({ cron, timeZone }: Timing, after: Date, count: number) =>
  CronExpressionParser.parse(cron, { tz: timeZone, currentDate: after })
    .take(count)
    .map((time) => time.toDate());

export const nextTime = (timing: Timing, after = new Date()): Date | null => timesAfter(timing, after, 1)[0] ?? null;

/** Also what checks an expression: one that cannot be put into words, or never comes due, is refused. */
export function describe(timing: Timing, after = new Date()): { sentence: string; next: string[] } {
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
