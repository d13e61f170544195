import type { ApprovalRequest, Spent } from "../../../core/run/events";
import { type Call, NEEDS_INPUT, pendingApprovals, type RunState } from "../../../core/run/run-state";
import type { FrozenTool } from "../../../core/run/snapshot";
import type { Database } from "../../../store/database";
import type { RunLog } from "../../../store/runs/run-log";
import type { ActionReply } from "../../tools/action";
import { changesForModel, changesOf, isUndecided } from "./changes";

/** Unique, and the same every time that the call is made. */
export const callKey = (run: string, callId: string): string => `${run}-${callId}`;

/** A call keeps its inner run after a crash. It gets a new one only if a person approves starting the agent again. */
export const innerRunOf = (run: string, { id, innerRun, asked }: Call): string =>
  asked?.restartsAgent ? `${callKey(run, id)}${asked.seq}` : (innerRun ?? callKey(run, id));

/** The id of the outermost run. Only that run is dispatched, and its inner runs work in its slot. */
export const rootOf = (id: string): string => id.split("-", 1)[0] as string;

export type InnerCall = {
  id: string;
  parent: RunLog;
  tool: FrozenTool;
  call: Call;
  input: string;
  allowance?: Partial<Spent>;
};

export type InnerRuns = {
  /** Starts or resumes the inner run of a call, and resolves when it is idle. */
  join(call: InnerCall): Promise<RunState>;
  /** Stops an inner run. A change in progress may finish, so that its outcome is known. */
  cancel(id: string): Promise<unknown>;
};

export type InnerReply = ActionReply & {
  question?: ApprovalRequest;
  /** It ended with a change whose outcome is unknown. */
  undecided?: boolean;
};

/** The result for the calling run: the answer, the first open approval request, or the failure and the changes before it. */
export async function replyOfInner(db: Database, id: string, state: RunState, cause?: string): Promise<InnerReply> {
  const { ended } = state;
  if (ended?.status === "succeeded") return { text: ended.output ?? "" };
  if (ended) {
    const changes = await changesOf(db, state);
    const why = ended.error?.code === NEEDS_INPUT ? `it asks: ${ended.error.message}` : ended.error?.message;
    return {
      isError: true,
      text: "",
      heading: `${state.started.agent} did not finish: ${why ?? cause ?? "it was stopped."}\n${changesForModel(changes)}`,
      undecided: changes.some(isUndecided),
    };
  }
  const [pending] = pendingApprovals(state);
  if (!pending) throw new Error(`${state.started.agent} was interrupted.`);
  const { callId, seq: _, ...question } = pending;
  return {
    text: `${state.started.agent} is waiting for a person, at /runs/${id}.`,
    question: { ...question, inner: { run: id, callId, seq: state.seq } },
  };
}

/** Copies a decision to the inner run that asked. If the inner log has grown since it asked, it has the decision already. */
export function forwardDecision({ asked, decided }: Call, inner: RunLog): void {
  if (decided && asked?.inner?.seq === inner.state.seq)
    inner.append({ type: "decided", callId: asked.inner.callId, ...decided });
}
