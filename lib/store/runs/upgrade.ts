// The one step between what is stored and what the rest of Reins reads. Stored rows are never rewritten.

import type { RunEvent } from "../../core/run/events";
import type { Snapshot } from "../../core/run/snapshot";
import type { Format1Event, Format1Snapshot } from "./format-1";

export type StoredEvent = Format1Event | RunEvent;
export type StoredSnapshot = Format1Snapshot | Snapshot;

export function upgradeEvent(event: StoredEvent): RunEvent {
  if (event.type === "started") {
    const { asksBeforeChanges: asks, byHand } = event;
    return { ...event, asksBeforeChanges: asks === true ? "fork" : asks || (byHand ? "by-hand" : undefined) };
  }
  if (event.type !== "model-replied" && event.type !== "model-failed") return event;
  if ("requestVersion" in event) return event;
  if (event.type === "model-failed") return { ...event, requestVersion: 1 };
  // Format 1 had one built-in tool, and no tool of a user's could have its name.
  const calls = event.calls.map((call) => (call.command.name === "SearchTools" ? { ...call, builtIn: true } : call));
  return { ...event, calls, requestVersion: 1 };
}

export const upgradeSnapshot = (snapshot: StoredSnapshot): Snapshot =>
  "promptVersion" in snapshot ? snapshot : { ...snapshot, promptVersion: 1 };
