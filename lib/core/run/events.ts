// The current event types. Events from earlier releases are converted to these in lib/store/runs/upgrade.ts.

import type { Agent } from "../definitions/agent";
import type { Approvers } from "../definitions/approval-rule";
import type { Model } from "../definitions/model";
import type { Effect } from "../definitions/tool";
import type { Json, JsonObject } from "../json/json";

export type Command = { name: string; body: Json };
export type Result = { isError: boolean; content: string };
export type Thoughts = { text?: string; reasoning?: string; plan?: string; criticism?: string };
export type Failure = { code: string; message: string };

/** `cached` is the part of `input` that the provider read from its cache. */
export type Usage = { input: number; output: number; cached?: number };

/** A model's reply before parsing, in the same shape for every wire format. */
export type Reply = {
  text: string;
  reasoning?: string;
  calls: { id?: string; name: string; arguments: string }[];
  /** The reply was cut off at the output limit. */
  truncated?: boolean;
  /** Why the provider could not read the call that the model wrote. `text` then holds that call as it was written. */
  malformed?: string;
  /** `cacheWritten` is the part of `input` that the provider put into its cache. */
  usage?: Usage & { cacheWritten?: number };
  /** Opaque fields that must be sent back to the same provider in later requests. */
  replay?: Json;
};

/**
 * Requests are not stored. They are rebuilt from the log, so each step records the version of the rules that built its
 * request. Any change to what is sent for the same log needs a new version.
 */
export type RequestVersion = 1 | 2;

/** What is needed, in addition to the log, to rebuild the request of one step. */
export type RequestSettings = {
  model: Model & { name: string };
  requestVersion: RequestVersion;
  /** The provider had rejected the reply schema, so this request was sent without it. */
  withoutSchema?: boolean;
  fallback?: boolean;
  /** The oldest history that did not fit the context window, and the length that the latest results were cut to. */
  dropped?: { runs: number; steps: number; resultLength?: number };
};

export type RequestedCall = {
  id: string;
  command: Command;
  toolId?: string;
  /** The input as the model wrote it. Set only if it had to be converted to the types of the tool's schema. */
  written?: Json;
  effect: Effect;
  /** Reins handles the call itself, as for a tool search. */
  builtIn?: boolean;
  /** The confirmation text. Set if a person must approve the call, or if its tool's rule may say so. */
  question?: string;
  /** The tool has a rule, so the call needs a verdict before it can run. */
  hasRule?: boolean;
  /** Why the call is invalid. If this is set, the call must not run. */
  rejection?: string;
};

/** A parsed reply: calls to make, a final answer, or a problem that the model is asked to repair. */
export type ParsedReply = {
  thoughts: Thoughts;
  calls: RequestedCall[];
  answer?: string;
  /** The answer is a question to the user, from an agent whose caller expects typed output. */
  needsInput?: boolean;
  problem?: string;
  /** For the trace: how Reins interpreted a reply that did not follow the protocol. */
  conversion?: string;
};

/** What a tool's rule says of one call: who must confirm it, and why. Where a visitor may confirm, staff may too. */
export type Verdict = { asks: "nobody" | "visitor" | "staff"; reason: string };

export type ApprovalRequest = {
  reason: "confirm" | "outcome-unknown";
  text: string;
  command: Command;
  inputSchema: JsonObject;
  /** The values of the tool's bound inputs, with secrets masked. */
  bound?: JsonObject;
  verdict?: Verdict;
  /** Set if not every operator may approve. */
  approvers?: Approvers;
  /** The called agent ended with a change whose outcome is unknown. Approving starts that agent again. */
  restartsAgent?: boolean;
  /** Set if the request comes from an inner run. `seq` is the length of that run's log when it asked. */
  inner?: { run: string; callId: string; seq: number };
};

export type Decision = {
  decision: "approve" | "deny";
  body?: JsonObject;
  note?: string;
  by: string;
  /** The call was denied because nobody decided in time. */
  expired?: boolean;
};

/** The request and response, with secrets masked. `response.body` is left out if the result already contains it. */
export type Exchange = {
  request?: { method: string; url: string; headers: Record<string, string>; body?: string };
  response?: { status?: number; headers?: Record<string, string>; body?: string };
};

export type Ending = { status: "succeeded" | "failed" | "cancelled"; output?: string; error?: Failure };

export type RunLimits = Pick<Agent, "maxSteps" | "maxSeconds" | "maxTokens" | "maxCost" | "approvalMinutes">;

/** The ways in which a run can be started. */
export const VIAS = ["playground", "api", "chat", "openai", "mcp", "webhook", "schedule"] as const;
export type Via = (typeof VIAS)[number];

/** A person, key, visitor or trigger. The id's prefix says which, as in `user:…`. */
export type Actor = { id: string; name: string };

/** A call that was made before an earlier answer. */
export type PastCall = { tool: string; with: JsonObject; result: Result };

/**
 * Whom a run acts for. `issuer` says who vouches for the id: "reins" for a signed-in person, `key:` and the id of an API
 * key, or `site:` and the id of the agent whose host site signed a token. Users with different issuers are never the same.
 */
export type User = { issuer: string; id: string; name?: string; email?: string; attributes?: JsonObject };

/** What a tool simulates during a rehearsal, instead of running its action. */
export type Fault =
  | { kind: "timeout" }
  | { kind: "status"; status: number; body?: string }
  | { kind: "empty" }
  | { kind: "value"; text: string };

/** A recorded result, for calls of `tool` whose input includes `when`. `file` holds the whole of a shortened result. */
export type Mock = { tool: string; when?: JsonObject; result: Result; file?: string };

/** The settings of a fork, a rehearsal or a test. An ordinary run has none of them. */
export type Staging = {
  /** The first `keep` steps were copied from the run `run`. */
  fork?: { run: string; keep: number };
  /** Every call that may change something needs confirmation, whatever its tool says. The value is the reason. */
  asksBeforeChanges?: "fork" | "by-hand";
  faults?: Record<string, Fault>;
  /** A person writes the model's replies. */
  byHand?: boolean;
  /**
   * Calls get the mocks' results, and nobody is asked to confirm. `agentTools` never run live, because their agents
   * might change something.
   */
  test?: { mocks: Mock[]; liveReads: boolean; agentTools: string[] };
  /** The run ends as soon as the model picks a tool or answers. No tool is called. */
  firstDecision?: boolean;
  /** The time to show the model, if that is not the run's start time. */
  toldAt?: number;
};

export type Started = {
  type: "started";
  agent: string;
  /** Missing in format 1, where only the run's database row has it. */
  agentId?: string;
  snapshot: string;
  /** The number of the published version, if the snapshot is one. */
  version?: number;
  via?: Via;
  by?: Actor;
  input: string;
  timeZone: string;
  /** The name by which the caller knows the conversation. */
  conversation: string;
  /** The conversation's id in the database. Set if the caller chose the name above. */
  conversationId?: string;
  /** The run before this one in the conversation. */
  previous?: string;
  /** The run's position in the conversation, counted from 0. */
  turn?: number;
  /** Earlier messages that the caller supplied. Reins has no runs for them. */
  history?: { role: "user" | "assistant"; calls?: PastCall[]; text: string }[];
  /** The run whose call started this one. */
  parent?: string;
  /** Values that the caller supplied for bound inputs. */
  context?: JsonObject;
  /** The context values that earlier turns of the conversation supplied. */
  earlierContext?: JsonObject;
  limits: RunLimits;
  /** For an inner run: how many tokens and how much money the calling run had left. */
  allowance?: Partial<Spent>;
  hasFallback?: boolean;
  /** Left out for the first project. */
  projectId?: string;
  /** Whom the run acts for. */
  user?: User;
  /** The job that started the run. Such runs queue behind all others. */
  job?: string;
  /** The run had to wait in the queue. The `taken-up` event ends that wait. */
  queued?: boolean;
} & Staging;

export type ModelReplied = {
  type: "model-replied";
  reply: Reply;
  ms: number;
  cost?: number;
  /** Counts toward the token limit if the provider reported no usage. */
  estimatedTokens?: number;
} & RequestSettings &
  ParsedReply;

export type ModelFailed = {
  type: "model-failed";
  error: Failure;
  ms: number;
  retryable: boolean;
  retryAfterMs?: number;
  /** The provider rejected the request as too long. Later requests stay under this many tokens. */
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
  /** The file that holds the whole result. Set if the model got only a part. */
  file?: string;
  /** For a call to an agent: what that agent used. It counts against this run's limits. */
  spent?: Spent;
  /** The call was sent, and nobody knows whether it took effect. */
  uncertain?: boolean;
  /** Where the result came from, if the tool was not really called. */
  supplied?: "fork" | "rehearsal" | "mock";
};

/** With `error`, the run fails. `restored` means that the log comes from a backup, so later events may be missing. */
export type Stop = { error?: Failure; restored?: boolean };

export type NewEvent =
  | Started
  | { type: "taken-up" }
  | ModelReplied
  | ModelFailed
  | { type: "call-judged"; callId: string; verdict: Verdict }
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
