import type { Question } from "../core/events";
import { type Call, pendingOf, type RunState } from "../core/run-state";
import type { FrozenTool } from "../core/snapshot";
import type { RunLog } from "../store/run-log";
import type { ActionReply } from "../tools/action";

/** Unique, and the same every time that the call is made. It is also the id of the call's inner run. */
export const callKey = (run: string, callId: string): string => `${run}-${callId}`;

/** The outermost run: the one that is dispatched, and in whose turn its inner runs work. */
export const rootOf = (id: string): string => id.split("-", 1)[0] as string;

export type InnerCall = { id: string; parent: RunLog; tool: FrozenTool; call: Call; input: string };

export type InnerRuns = {
  /** Starts the run behind a call to an agent, or takes it up again, and resolves when it has ended or waits. */
  join(call: InnerCall): Promise<RunState>;
  cancel(id: string): Promise<unknown>;
};

/** What an inner run hands up: its answer, its failure, or its first open question. */
export function replyOfInner(id: string, state: RunState): ActionReply & { question?: Question } {
  const { ended } = state;
  if (ended?.status === "succeeded") return { text: ended.output ?? "" };
  if (ended)
    return {
      isError: true,
      text: `${state.started.agent} did not finish: ${ended.error?.message ?? "it was stopped."}`,
    };
  const [pending] = pendingOf(state);
  if (!pending) throw new Error(`${state.started.agent} was interrupted.`);
  const { callId, seq: _, ...question } = pending;
  return {
    text: `${state.started.agent} is waiting for a person, at /runs/${id}.`,
    question: { ...question, inner: { run: id, callId, seq: state.seq } },
  };
}

/** Hands down the decision on a call, once: if the inner log has grown since its question, it has it already. */
export function handDownDecision({ asked, decided }: Call, inner: RunLog): void {
  if (decided && asked?.inner?.seq === inner.state.seq)
    inner.append({ type: "decided", callId: asked.inner.callId, ...decided });
}
