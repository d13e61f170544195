import type { JsonObject } from "../json/json";
import type {
  ApprovalRequest,
  CallFinished,
  Decision,
  Ending,
  ModelFailed,
  ModelReplied,
  RequestedCall,
  Started,
  Stop,
  Timed,
  Usage,
  Verdict,
} from "./events";

export const STATUSES = ["queued", "running", "waiting", "succeeded", "failed", "cancelled"] as const;
export type Status = (typeof STATUSES)[number];

export type Call = RequestedCall &
  Partial<Omit<CallFinished, "type" | "callId">> & {
    phase: "requested" | "asking" | "decided" | "started" | "finished";
    /** What the tool's rule says of the call's present input. An edit removes it. */
    verdict?: Verdict;
    /** The latest approval request for the call. `decided` is the decision on that request. */
    asked?: ApprovalRequest & { seq: number };
    decided?: Decision;
    /**
     * An approval request for the call was already decided. So a decision that names only the call, and no `seq`, may
     * be a repeat of the earlier decision.
     */
    answered?: boolean;
    /** The input that a person entered instead of the model's. */
    edited?: JsonObject;
    innerRun?: string;
    /** Earlier inner runs of the call, if a person had the agent started again. */
    endedInnerRuns?: string[];
  };

export type Step = Omit<Timed<ModelReplied>, "calls"> & {
  calls: Call[];
  /** The attempts that failed before this reply came. */
  failures: Timed<ModelFailed>[];
};

export type RunState = {
  started: Timed<Started>;
  /** How many events were folded. */
  seq: number;
  steps: Step[];
  /** Failed attempts at the step that comes next. */
  failures: Timed<ModelFailed>[];
  usage: Required<Usage>;
  /** Undefined as soon as one step has no price. */
  cost: number | undefined;
  window?: number;
  stopping?: Stop;
  ended?: Timed<Ending>;
};

/** The input that a valid call is made with. */
export const bodyOf = (call: Call): JsonObject => call.edited ?? (call.command.body as JsonObject);

/** Only the last step can have calls without a result. */
export const openCalls = (state: RunState): Call[] =>
  state.steps.at(-1)?.calls.filter((call) => call.phase !== "finished") ?? [];

/** One call can have several approval requests. `seq`, the request's position in the log, identifies each. */
export type PendingApproval = ApprovalRequest & { callId: string; seq: number };

export const pendingApprovals = (state: RunState): PendingApproval[] =>
  state.stopping
    ? []
    : openCalls(state).flatMap(({ id, phase, asked }) =>
        phase === "asking" && asked ? [{ callId: id, ...asked }] : [],
      );

/** The run's steps, without those that a fork copied. */
export const ownSteps = ({ steps, started }: RunState): Step[] =>
  started.fork ? steps.slice(started.fork.keep) : steps;

/** Whether the run waits for a person who plays the model to write the next reply. */
export const awaitsReply = (state: RunState): boolean =>
  Boolean(state.started.byHand) &&
  !state.ended &&
  !state.stopping &&
  openCalls(state).length === 0 &&
  state.steps.at(-1)?.answer === undefined;

export function statusOf(state: RunState): Status {
  if (state.ended) return state.ended.status;
  if (awaitsReply(state)) return "waiting";
  if (state.started.queued && state.seq === 1) return "queued";
  const pending = pendingApprovals(state).length;
  return pending > 0 && pending === openCalls(state).length ? "waiting" : "running";
}

export const isOver = (status: Status): boolean => ["succeeded", "failed", "cancelled"].includes(status);

export const OPEN_STATUSES = STATUSES.filter((status) => !isOver(status));

export const hasError = (step: Step): boolean =>
  step.problem !== undefined || step.calls.some((call) => call.result?.isError);

/** Whether the tool failed or got an invalid input. A denial or a supplied result does not count. */
export const hasFailed = ({ result, supplied, decided, asked }: Call): boolean =>
  Boolean(result?.isError) &&
  !supplied &&
  !(decided?.decision === "deny" && asked?.reason === "confirm" && !asked.inner);

/** Whether a provider reported no usage for some step. The run then used more tokens than were counted. */
export const isUnmetered = (state: RunState): boolean => ownSteps(state).some((step) => step.estimatedTokens);

/**
 * The error code of a run that asked the user something instead of giving its typed answer. The error's message is what
 * it asked.
 */
export const NEEDS_INPUT = "needs_input";

/** What the agent said to its user at the end: its answer, or its question. */
export const finalMessageOf = ({ ended }: RunState): string | undefined =>
  ended?.error?.code === NEEDS_INPUT ? ended.error.message : ended?.output;

/** The answer, or else why there is none. */
export const answerOrErrorOf = ({ ended }: RunState): string | undefined => ended?.output ?? ended?.error?.message;

/** Time spent on models and tools. Waiting for a person, or for a restart, is not part of it. */
export function workedMs(state: RunState): number {
  const total = (attempts: { ms: number }[]) => attempts.reduce((sum, { ms }) => sum + ms, 0);
  const slowestCall = (step: Step) => Math.max(0, ...step.calls.map(({ ms = 0 }) => ms));
  return ownSteps(state).reduce(
    (sum, step) => sum + total(step.failures) + step.ms + slowestCall(step),
    total(state.failures),
  );
}
