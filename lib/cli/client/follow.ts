import { setTimeout as sleep } from "node:timers/promises";
import { ReinsError } from "../../core/errors";
import type { RunEvent } from "../../core/run/events";
import { fold, foldAll } from "../../core/run/fold";
import type { RunState } from "../../core/run/run-state";
import type { Server } from "./connect";

const RECONNECT_MS = 500;

/** A minute's worth, which is enough for the server to restart. */
const RECONNECTS = 120;

/** A run's events, each once and with the state after it, until the run ends. A broken stream is taken up again. */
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
    `Reins stopped answering. The run goes on when it is back: ${server.url}/runs/${id}`,
  );
}
