import type { Started } from "../core/run/events";
import { finalMessageOf } from "../core/run/run-state";
import { storedState } from "../engine/runner/run-setup";
import type { Database } from "../store/database";

export const EARLIER = { messages: 20, length: 2000 };

type Message = { role: "user" | "assistant"; text: string };

/** The latest messages of the conversation before a run, oldest first. They begin after its last deleted run. */
export async function messagesBefore(db: Database, started: Started): Promise<Message[]> {
  const messages: Message[] = [];
  let oldest = started;
  while (oldest.previous && messages.length < EARLIER.messages) {
    const state = await storedState(db, oldest.previous);
    if (!state) break;
    oldest = state.started;
    messages.unshift({ role: "user", text: oldest.input }, { role: "assistant", text: finalMessageOf(state) ?? "" });
  }
  return [...(oldest.history ?? []), ...messages]
    .filter(({ text }) => text)
    .slice(-EARLIER.messages)
    .map(({ role, text }) => ({
      role,
      text: text.length > EARLIER.length ? `${text.slice(0, EARLIER.length).toWellFormed()}…` : text,
    }));
}
