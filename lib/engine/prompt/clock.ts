import { LRUCache } from "lru-cache";

const formats = new LRUCache<string, Intl.DateTimeFormat>({
  max: 500,
  memoMethod: (timeZone) =>
    new Intl.DateTimeFormat("en-US", {
      timeZone,
      weekday: "long",
      year: "numeric",
      month: "2-digit",
      day: "2-digit",
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
      timeZoneName: "longOffset",
    }),
});

export function isTimeZone(name: string): boolean {
  try {
    return Boolean(formats.memo(name));
  } catch {
    return false;
  }
}

/** How far a time zone's clocks are ahead of UTC at that moment. */
export function offsetMsAt(at: number, timeZone: string): number {
  const [, sign, hours = 0, minutes = 0] =
    formats
      .memo(timeZone)
      .format(at)
      .match(/GMT([+-])(\d+):(\d+)/) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** For example `[Now: Tuesday 2027-03-02 01:30, Asia/Shanghai, UTC+08:00]`. */
export function clockLine(at: number, timeZone: string): string {
  const parts = formats.memo(timeZone).formatToParts(at);
  const { weekday, year, month, day, hour, minute, timeZoneName } = Object.fromEntries(
    parts.map(({ type, value }) => [type, value]),
  );
  const offset = timeZoneName?.slice("GMT".length) || "+00:00";
  return `[Now: ${weekday} ${year}-${month}-${day} ${hour}:${minute}, ${timeZone}, UTC${offset}]`;
}
