/** In the schedule's own time zone, which its sentence names. */
export function NextTimes({ times = [], timeZone }: { times?: string[]; timeZone: string }) {
  if (times.length === 0) return null;
  const { format } = new Intl.DateTimeFormat("en-GB", {
    timeZone,
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
  return <p className="text-xs text-muted">Next: {times.map((time) => format(new Date(time))).join(" · ")}</p>;
}
