import { isNotFound } from "../../../core/errors";
import type { Spent } from "../../../core/run/events";
import { openCalls } from "../../../core/run/run-state";
import type { Snapshot } from "../../../core/run/snapshot";
import { allowanceFrom, spentBy } from "../../../core/run/spending";
import { TimedOut } from "../../../platform/net/deadline";
import type { Stores } from "../../../store/stores";
import { toolNamed } from "../../prompt/tools/offered-tools";
import { storedState } from "../run-setup";
import { type InnerCall, type InnerReply, type InnerRuns, replyOfInner } from "./inner-run";

/**
 * Runs an agent as a tool. At the tool's timeout the inner run is stopped, but this waits for any change that it has sent.
 * If the calling model heard only "no answer", it would ask again, and the change would be made twice.
 */
export async function askAgent(
  { db }: Stores,
  inner: InnerRuns,
  snapshot: Snapshot,
  call: Omit<InnerCall, "allowance">,
): Promise<InnerReply & { spent: Spent }> {
  const { id, parent, tool } = call;
  const { timeoutMs } = tool;
  const agentsAtOnce = openCalls(parent.state).filter(({ command }) => toolNamed(snapshot, command.name)?.inner).length;

  let stopped: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  function stop() {
    // Under a very short timeout the inner run may not exist yet.
    stopped = inner.cancel(id).catch((error) => isNotFound(error) && timer?.refresh());
  }
  if (timeoutMs) timer = setTimeout(stop, timeoutMs);
  let state = await inner.join({ ...call, allowance: allowanceFrom(parent.state, agentsAtOnce) }).finally(() => {
    clearTimeout(timer);
    timer = undefined;
  });
  if (stopped) state = (await stopped.then(() => storedState(db, id))) ?? state;

  const cause = stopped && timeoutMs ? new TimedOut(timeoutMs).message : undefined;
  return { ...(await replyOfInner(db, id, state, cause)), spent: spentBy(state) };
}
