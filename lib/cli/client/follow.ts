import { setTimeout as sleep } from "node:timers/promises";
import { ReinsError } from "../../core/errors";
import type { RunEvent } from "../../core/run/events";
import { fold, foldAll } from "../../core/run/fold";
import type { RunState } from "../../core/run/run-state";
import type { Server } from "./connect";

const RECONNECT_MS = 500;

/** These attempts take a minute, which is enough for the server to restart. */
const RECONNECTS = 120;

/** Yields each event of a run once, with the state after it, until the run ends. It reconnects if the stream breaks. */
export async function* follow(server: Server, id: string): AsyncGenerator<{ event: RunEvent; state: RunState }> {
  let state: RunState | undefined;
  for (let failures = 0; failures < RECONNECTS; failures++) {
    try {
      const updates = await server.api.runs.events({ id, from: state?.seq ?? 0 });
      failures = 0;
      for await (const update of updates) {
        if ("delta" in update) continue;
        state = state ? fold(state, update.event) : foldAll([update.event]);
        yield { event: update.event, state };
        if (state.ended) return;
      }
    } catch (error) {
      if (!(error instanceof ReinsError && error.code === "unavailable")) throw error;
    }
    await sleep(RECONNECT_MS);
  }
  throw new ReinsError(
    "unavailable",
    `Reins stopped answering. The run goes on when it is back: ${server.linkToRun(id)}`,
  );
}
