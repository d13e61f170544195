// Events as Reins writes and reads them now. Those of earlier releases get this shape in lib/store/upgrade.ts.

import type { Agent } from "../definitions/agent";
import type { Model } from "../definitions/model";
import type { Effect } from "../definitions/tool";
import type { Json, JsonObject } from "../json/json";

export type Command = { name: string; body: Json };
export type Result = { isError: boolean; content: string };
export type Thoughts = { text?: string; reasoning?: string; plan?: string; criticism?: string };
export type Failure = { code: string; message: string };

/** `cached` is the part of `input` that the provider read from its cache. */
export type Usage = { input: number; output: number; cached?: number };

/** A model's reply as it came, whatever the wire format. */
export type Reply = {
  text: string;
  reasoning?: string;
  calls: { id?: string; name: string; arguments: string }[];
  /** The output limit cut it off. */
  truncated?: boolean;
  /** Why the provider could not read the call that the model wrote. `text` then holds that call as it was written. */
  malformed?: string;
  /** `cacheWritten` is the part of `input` that the provider put into its cache. */
  usage?: Usage & { cacheWritten?: number };
  /** Opaque fields that the same provider wants back on later turns. */
  replay?: Json;
};

/**
 * Requests are never stored, but rebuilt from the log. So each step records the version of the rules that built its
 * request, and any change to what is sent for the same log needs a new version.
 */
export type RequestVersion = 1 | 2;

/** What it takes, beside the log, to rebuild the request of one step. */
export type RequestSettings = {
  model: Model & { name: string };
  requestVersion: RequestVersion;
  /** The provider had refused the reply's schema, so this request went without one. */
  withoutSchema?: boolean;
  fallback?: boolean;
  /** The oldest history that did not fit the context window, and the length that the latest results were cut to. */
  dropped?: { runs: number; steps: number; resultLength?: number };
};

export type RequestedCall = {
  id: string;
  command: Command;
  toolId?: string;
  /** The input as the model wrote it, where it had to be converted to the types of the tool's schema. */
  written?: Json;
  effect: Effect;
  /** Reins answers it itself, as it does a tool search. */
  builtIn?: boolean;
  /** Set when a person has to approve it. */
  question?: string;
  /** Set when it is invalid and must not run. */
  rejection?: string;
};

/** What Reins made of a reply: calls to make, a final answer, or a problem to send back for repair. */
export type ParsedReply = {
  thoughts: Thoughts;
  calls: RequestedCall[];
  answer?: string;
  /** The answer is a question to the user, from an agent whose caller expects typed output. */
  needsInput?: boolean;
  problem?: string;
  /** How a reply that did not keep to the protocol was read, in words for the trace. */
  conversion?: string;
};

export type ApprovalRequest = {
  reason: "confirm" | "outcome-unknown";
  text: string;
  command: Command;
  inputSchema: JsonObject;
  /** The agent that was called has ended with a change whose outcome is unknown. Approving starts it anew. */
  restartsAgent?: boolean;
  /** Set when the question is an inner agent's, asked when its log had `seq` events. */
  inner?: { run: string; callId: string; seq: number };
};

export type Decision = {
  decision: "approve" | "deny";
  body?: JsonObject;
  note?: string;
  by: string;
  /** It was denied because nobody decided in time. */
  expired?: boolean;
};

/** What crossed the wire, with secrets masked. `response.body` is left out when the result repeats it. */
export type Exchange = {
  request?: { method: string; url: string; headers: Record<string, string>; body?: string };
  response?: { status?: number; headers?: Record<string, string>; body?: string };
};

export type Ending = { status: "succeeded" | "failed" | "cancelled"; output?: string; error?: Failure };

export type RunLimits = Pick<Agent, "maxSteps" | "maxSeconds" | "maxTokens" | "maxCost" | "approvalMinutes">;

/** The ways in which a run can be started. */
export const VIAS = ["playground", "api", "chat", "openai", "mcp", "webhook", "schedule"] as const;
export type Via = (typeof VIAS)[number];

/** A person, key, visitor or trigger. The id begins with which of them it is, as in `user:…`. */
export type Actor = { id: string; name: string };

/** A call that was made before an earlier answer. */
export type PastCall = { tool: string; with: JsonObject; result: Result };

/** What a rehearsed tool does in place of its action. */
export type Fault =
  | { kind: "timeout" }
  | { kind: "status"; status: number; body?: string }
  | { kind: "empty" }
  | { kind: "value"; text: string };

/** A recorded result, for calls of `tool` whose input includes `when`. If it was shortened, `file` holds all of it. */
export type Mock = { tool: string; when?: JsonObject; result: Result; file?: string };

export type Staging = {
  /** Its first `keep` steps were copied from that run. */
  fork?: { run: string; keep: number };
  /** Every call that may change something asks first, whatever its tool says, for this reason. */
  asksBeforeChanges?: "fork" | "by-hand";
  faults?: Record<string, Fault>;
  /** A person writes the model's replies. */
  byHand?: boolean;
  /** Calls get these results and ask nobody. `agentTools` never run live, since their agents might change something. */
  test?: { mocks: Mock[]; liveReads: boolean; agentTools: string[] };
  /** It ends as soon as the model has picked a tool or answered, and calls nothing. */
  firstDecision?: boolean;
  /** The time that the model is told, where that is not when the run started. */
  toldAt?: number;
};

export type Started = {
  type: "started";
  agent: string;
  /** Runs from format 1 have it only in their row. */
  agentId?: string;
  snapshot: string;
  /** The published version that the snapshot is. */
  version?: number;
  via?: Via;
  by?: Actor;
  input: string;
  timeZone: string;
  /** The conversation as its caller knows it. */
  conversation: string;
  /** Its id in the database, where the caller chose the name above. */
  conversationId?: string;
  /** The run before this one in the conversation. */
  previous?: string;
  /** Its place in the conversation, counted from 0. */
  turn?: number;
  /** Earlier turns that the caller supplied, and of which Reins has no runs. */
  history?: { role: "user" | "assistant"; calls?: PastCall[]; text: string }[];
  /** The run whose call started this one. */
  parent?: string;
  /** Values that the caller supplied for bound inputs. */
  context?: JsonObject;
  /** Those that earlier turns of the conversation supplied. */
  earlierContext?: JsonObject;
  limits: RunLimits;
  /** For an inner run, what its caller had left of its own limits when it called. */
  allowance?: Partial<Spent>;
  hasFallback?: boolean;
  /** It had to wait its turn, until it was taken up. */
  queued?: boolean;
} & Staging;

export type ModelReplied = {
  type: "model-replied";
  reply: Reply;
  ms: number;
  cost?: number;
  /** Counts toward a token limit where the provider reported no usage. */
  estimatedTokens?: number;
} & RequestSettings &
  ParsedReply;

export type ModelFailed = {
  type: "model-failed";
  error: Failure;
  ms: number;
  retryable: boolean;
  retryAfterMs?: number;
  /** The provider found the request too long, so later ones are kept under this many tokens. */
  window?: number;
} & RequestSettings;

/** What a run and its inner runs used. `cost` is left out when a price is unknown. */
export type Spent = { tokens: number; cost?: number };

export type CallFinished = {
  type: "call-finished";
  callId: string;
  result: Result;
  ms?: number;
  exchange?: Exchange;
  /** Names of the tools that a tool search returned. */
  found?: string[];
  /** Where the model was given only a part of the result: the file that holds all of it. */
  file?: string;
  /** For a call to an agent, which counts against this run's limits. */
  spent?: Spent;
  /** It was sent, and nobody knows whether it took effect. */
  uncertain?: boolean;
  /** Set when the tool was not called, and the result came from here. */
  supplied?: "fork" | "rehearsal" | "mock";
};

/** With `error` the run fails. `restored` says that the log is from a backup, and so may lack what happened next. */
export type Stop = { error?: Failure; restored?: boolean };

export type NewEvent =
  | Started
  | { type: "taken-up" }
  | ModelReplied
  | ModelFailed
  | { type: "confirmation-asked"; callId: string; question: ApprovalRequest; exchange?: Exchange }
  | ({ type: "decided"; callId: string } & Decision)
  | { type: "call-started"; callId: string; innerRun?: string }
  | CallFinished
  | ({ type: "stop-requested" } & Stop)
  | ({ type: "ended" } & Ending);

export type Timed<Event> = Event & { at: number };
export type RunEvent = Timed<NewEvent>;

/** Part of the reply that is being written for step number `step`, counted from 0. Shown, never stored. */
export type Delta = { step: number; attempt: number; text?: string; reasoning?: string };

export type RunUpdate = { seq: number; event: RunEvent } | { delta: Delta };
