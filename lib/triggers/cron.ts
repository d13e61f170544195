import type { Schedule } from "../core/definitions/trigger";
import { invalid, messageOf } from "../core/refusal";

type Timing = Pick<Schedule, "cron" | "timeZone">;

export async function nextTimes({ cron, timeZone }: Timing, count: number, after = new Date()): Promise<Date[]> {
  const { CronExpressionParser } = await import("cron-parser");
  return CronExpressionParser.parse(cron, { tz: timeZone, currentDate: after })
    .take(count)
    .map((time) => time.toDate());
}

/** Also what checks an expression: one that cannot be put into words, or never comes due, is refused. */
export async function sentenceOf(timing: Timing): Promise<string> {
  const { default: cronstrue } = await import("cronstrue");
  try {
    const words = cronstrue.toString(timing.cron, { use24HourTimeFormat: true });
    if ((await nextTimes(timing, 1)).length === 0) throw new Error("it never comes due");
    return `${words.replace(/^At [\d:]+$/, "$&, every day")} (${timing.timeZone})`;
  } catch (error) {
    const cause = messageOf(error).replace(/^Error: |\.$/g, "");
    throw invalid(`"${timing.cron}" is not a cron expression such as "0 9 * * 1-5": ${cause}.`);
  }
}
