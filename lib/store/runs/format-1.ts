// Events and snapshots as release 0.1 stored them. Users' databases hold these for good, so this file never changes,
// and it imports no type that might. When a live type stops fitting them, upgrade.ts fails the type check.

import type { Json, JsonObject } from "../../core/json/json";

type Effect = "read" | "repeatable" | "change";
type Command = { name: string; body: Json };
type Result = { isError: boolean; content: string };
type Failure = { code: string; message: string };
type Spent = { tokens: number; cost?: number };
type Reference = { id?: string; name: string };

type Limits = { maxSteps: number; maxSeconds?: number; maxTokens?: number; maxCost?: number; approvalMinutes?: number };

type Model = {
  name: string;
  provider:
    | ("openai" | "azure" | "anthropic" | "gemini" | "openrouter" | "deepseek" | "groq" | "mistral")
    | ("ollama" | "lm-studio" | "llama-cpp" | "vllm" | "openai-compatible");
  format?: "chat-completions" | "responses" | "messages";
  baseUrl: string;
  model: string;
  temperature?: number;
  reasoningEffort?: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
  maxOutputTokens?: number;
  contextWindow?: number;
  idleTimeoutMs?: number;
  prices?: { input: number; cachedInput?: number; cacheWrite?: number; output: number };
};

type Attempt = {
  model: Model;
  fallback?: boolean;
  dropped?: { runs: number; steps: number; resultLength?: number };
  ms: number;
};

type Exchange = {
  request?: { method: string; url: string; headers: Record<string, string>; body?: string };
  response?: { status?: number; headers?: Record<string, string>; body?: string };
};

type Fault =
  { kind: "timeout" | "empty" } | { kind: "status"; status: number; body?: string } | { kind: "value"; text: string };

type Started = {
  type: "started";
  agent: string;
  snapshot: string;
  version?: number;
  via?: "playground" | "api" | "chat" | "openai" | "mcp" | "webhook" | "schedule";
  by?: { id: string; name: string };
  input: string;
  timeZone: string;
  conversation: string;
  previous?: string;
  turn?: number;
  history?: {
    role: "user" | "assistant";
    calls?: { tool: string; with: JsonObject; result: Result }[];
    text: string;
  }[];
  parent?: string;
  context?: JsonObject;
  limits: Limits;
  allowance?: Partial<Spent>;
  hasFallback?: boolean;
  queued?: boolean;
  fork?: { run: string; keep: number };
  asksBeforeChanges?: boolean;
  faults?: Record<string, Fault>;
  byHand?: boolean;
  test?: { mocks: { tool: string; when?: JsonObject; result: Result }[]; liveReads: boolean; agentTools: string[] };
  firstDecision?: boolean;
  toldAt?: number;
};

type ModelReplied = Attempt & {
  type: "model-replied";
  reply: {
    text: string;
    reasoning?: string;
    calls: { id?: string; name: string; arguments: string }[];
    truncated?: boolean;
    usage?: { input: number; output: number; cached?: number; cacheWritten?: number };
    replay?: Json;
  };
  cost?: number;
  estimatedTokens?: number;
  thoughts: { text?: string; reasoning?: string; plan?: string; criticism?: string };
  calls: { id: string; command: Command; effect: Effect; question?: string; rejection?: string }[];
  answer?: string;
  problem?: string;
};

type Question = {
  reason: "confirm" | "outcome-unknown";
  text: string;
  command: Command;
  inputSchema: JsonObject;
  inner?: { run: string; callId: string; seq: number };
};

type Decided = {
  type: "decided";
  callId: string;
  decision: "approve" | "deny";
  body?: JsonObject;
  note?: string;
  by: string;
  expired?: boolean;
};

type CallFinished = {
  type: "call-finished";
  callId: string;
  result: Result;
  ms?: number;
  exchange?: Exchange;
  found?: string[];
  spent?: Spent;
  supplied?: "fork" | "rehearsal" | "mock";
};

export type Format1Event = { at: number } & (
  | Started
  | { type: "taken-up" }
  | ModelReplied
  | (Attempt & { type: "model-failed"; error: Failure; retryable: boolean; retryAfterMs?: number; window?: number })
  | { type: "confirmation-asked"; callId: string; question: Question; exchange?: Exchange }
  | Decided
  | { type: "call-started"; callId: string; innerRun?: string }
  | CallFinished
  | { type: "stop-requested"; error?: Failure; restored?: boolean }
  | { type: "ended"; status: "succeeded" | "failed" | "cancelled"; output?: string; error?: Failure }
);

type Placement = {
  in: "path" | "query" | "header" | "cookie" | "body" | "whole-body";
  name?: string;
  within?: string[];
  style?: "simple" | "label" | "matrix" | "form" | `${"space" | "pipe" | "tab"}Delimited` | "deepObject" | "json";
  explode?: boolean;
};

type Action =
  | {
      kind: "http";
      connection: string;
      method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD" | "OPTIONS";
      path: string;
      inputs?: Record<string, Placement>;
      bodyType?: string;
      headers?: Record<string, string>;
    }
  | { kind: "fixed"; reply: string }
  | { kind: "agent"; agent: string }
  | { kind: "mcp"; connection: string; tool: string }
  | { kind: "sql"; connection: string; statement: string; writes?: boolean; maxRows?: number }
  | {
      kind: "table";
      table: string;
      file: string;
      rows: number;
      columns: { name: string; type: "text" | "number" | "date" | "boolean" }[];
      maxRows?: number;
    }
  | { kind: "code"; code: string };

type Tool = {
  id?: string;
  name: string;
  typeName?: string;
  description: string;
  tags: string[];
  inputSchema: JsonObject;
  action: Action;
  effect?: Effect;
  confirm?: string | false;
  confirmedBy?: "staff" | "visitor";
  timeoutMs?: number;
  trim?: string;
  emptyMessage?: string;
  maxResultLength?: number;
  bindings?: Record<string, { value: Json } | { context: string } | { token: string; prefix?: string }>;
  connection?: Reference;
  inner?: { snapshot: string } | { refusal: string };
};

export type Format1Snapshot = {
  agent: string;
  agentId?: string;
  protocol: "command" | "native";
  model: Reference;
  fallbackModel?: Reference;
  system: string;
  tools: Tool[];
  searchesTools: boolean;
  outputSchema?: JsonObject;
  limits: Limits;
};
