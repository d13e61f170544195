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
} from "./events";

export const STATUSES = ["queued", "running", "waiting", "succeeded", "failed", "cancelled"] as const;
export type Status = (typeof STATUSES)[number];

export type Call = RequestedCall &
  Partial<Omit<CallFinished, "type" | "callId">> & {
    phase: "requested" | "asking" | "decided" | "started" | "finished";
    /** The latest question about it, and the answer to that question. */
    asked?: ApprovalRequest & { seq: number };
    decided?: Decision;
    /** Some question about it has been answered, so a decision that names only the call may be that answer again. */
    answered?: boolean;
    /** The input that a person put in place of the model's. */
    edited?: JsonObject;
    innerRun?: string;
    /** The inner runs before that one, where a person had the agent started anew. */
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
  /** Unknown as soon as one step had no price. */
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

/** One call can be asked about more than once, and `seq`, the question's place in the log, tells the times apart. */
export type PendingApproval = ApprovalRequest & { callId: string; seq: number };

export const pendingApprovals = (state: RunState): PendingApproval[] =>
  state.stopping
    ? []
    : openCalls(state).flatMap(({ id, phase, asked }) =>
        phase === "asking" && asked ? [{ callId: id, ...asked }] : [],
      );

/** The steps that the run made itself, which for a fork leaves out those that it kept. */
export const ownSteps = ({ steps, started }: RunState): Step[] =>
  started.fork ? steps.slice(started.fork.keep) : steps;

/** Whether a person who plays the model is to write the next step. */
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

export const hasError = (step: Step): boolean =>
  step.problem !== undefined || step.calls.some((call) => call.result?.isError);

/** Whether the tool itself failed, or was given a wrong input. A denial or a made-up result says nothing about the tool. */
export const hasFailed = ({ result, supplied, decided, asked }: Call): boolean =>
  Boolean(result?.isError) &&
  !supplied &&
  !(decided?.decision === "deny" && asked?.reason === "confirm" && !asked.inner);

/** Whether a provider reported no usage for some step, so that the run's tokens are more than were counted. */
export const isUnmetered = (state: RunState): boolean => ownSteps(state).some((step) => step.estimatedTokens);

/** The error of a run that asked a question in place of giving its typed answer. Its message is that question. */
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
