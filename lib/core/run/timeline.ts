import type { RunEvent } from "./events";

/** `position` counts steps from 1. `from` is on a clock that runs only while the run works or waits. */
export type Span = { kind: "model" | "tool" | "waiting"; label: string; position: number; from: number; ms: number };

/** Where a run's time went. Parallel calls of one step overlap. */
export function timelineOf(events: readonly RunEvent[]): Span[] {
  const spans: Span[] = [];
  const calls = new Map<string, { label: string; askedAt?: number }>();
  let position = 0;
  let clock = 0;
  let clockAt = -Infinity;

  function add(kind: Span["kind"], label: string, ms: number, at: number, place = position) {
    const overlap = kind === "model" ? 0 : Math.min(clock, Math.max(0, clockAt - (at - ms)));
    spans.push({ kind, label, position: place, from: clock - overlap, ms });
    clock = Math.max(clock, clock - overlap + ms);
    clockAt = at;
  }

  for (const event of events) {
    const call = "callId" in event ? calls.get(event.callId) : undefined;
    if (event.type === "model-failed") add("model", `${event.model.name}, failed`, event.ms, event.at, position + 1);
    if (event.type === "model-replied") {
      add("model", event.model.name, event.ms, event.at, ++position);
      for (const { id, command } of event.calls) calls.set(id, { label: command.name });
    }
    if (call && event.type === "confirmation-asked") call.askedAt = event.at;
    if (call?.askedAt && event.type === "decided")
      add("waiting", `${event.by}, on ${call.label}`, event.at - call.askedAt, event.at);
    if (call && event.type === "call-finished" && event.ms !== undefined) add("tool", call.label, event.ms, event.at);
  }
  return spans;
}

/** The total time during which at least one span of a kind was running. */
export function totalOf(spans: Span[], kind: Span["kind"]): number {
  let total = 0;
  let covered = 0;
  for (const { from, ms } of spans.filter((span) => span.kind === kind).sort((a, b) => a.from - b.from)) {
    total += Math.max(0, from + ms - Math.max(from, covered));
    covered = Math.max(covered, from + ms);
  }
  return total;
}
