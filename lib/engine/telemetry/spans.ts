import { createHash } from "node:crypto";
import { type Attributes, SpanKind } from "@opentelemetry/api";
import type { ProviderId } from "../../core/definitions/providers";
import { kindOf } from "../../core/run/staging";
import type { Commit } from "../../store/runs/commit";
import { callKey, rootOf } from "../runner/steps/inner-run";
import type { Activity } from "./activities";

// Trace and span ids are derived from the run's id. So every process that continues a run adds to the same trace, and
// no id is stored.

const digest = (text: string, length: number) => createHash("sha256").update(text).digest("hex").slice(0, length);

/** An inner run is part of its outermost run's trace. */
export const traceIdOf = ({ id, state }: Commit): string => digest(state.started.parent ? rootOf(id) : id, 32);

const runSpanId = (run: string): string => digest(`run ${run}`, 16);

const modelSpanId = (run: string, seq: number): string => digest(`model ${run} ${seq}`, 16);

/** The span of the call that started an inner run. */
const callerSpanId = (innerRun: string): string => digest(`call ${innerRun}`, 16);

const callSpanId = (run: string, callId: string): string => callerSpanId(callKey(run, callId));

export type SpanOutline = { name: string; kind: SpanKind; id: string; parent?: string; attributes: Attributes };

/** Where the GenAI conventions have another name for a provider. */
const PROVIDER_NAMES: Partial<Record<ProviderId, string>> = {
  azure: "azure.ai.openai",
  gemini: "gcp.gemini",
  mistral: "mistral_ai",
};

const providerName = (provider?: ProviderId) => provider && (PROVIDER_NAMES[provider] ?? provider);

type Of<Kind> = Extract<Activity, { kind: Kind }>;

export function finishReasonOf({ attempt }: Of<"model">): string {
  if (attempt.type === "model-failed") return "error";
  if (attempt.reply.truncated) return "length";
  return attempt.calls.length > 0 ? "tool_call" : "stop";
}

function agentSpan({ id, state }: Commit, { status }: Of<"run">): SpanOutline {
  const { started, usage, steps } = state;
  const model = (steps[0] ?? state.failures[0])?.model;
  return {
    name: `invoke_agent ${started.agent}`,
    kind: SpanKind.INTERNAL,
    id: runSpanId(id),
    parent: started.parent && callerSpanId(id),
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.version": started.version?.toString(),
      "gen_ai.provider.name": providerName(model?.provider),
      "gen_ai.request.model": model?.model,
      "gen_ai.usage.input_tokens": usage.input,
      "gen_ai.usage.output_tokens": usage.output,
      "reins.run.status": status,
      "reins.run.kind": kindOf(started),
      "reins.run.via": started.via,
      "reins.cost": state.cost,
    },
  };
}

function chatSpan({ id }: Commit, activity: Of<"model">): SpanOutline {
  const { attempt, seq } = activity;
  const { model } = attempt;
  const replied = attempt.type === "model-replied" ? attempt : undefined;
  const usage = replied?.reply.usage;
  const { hostname, port, protocol } = new URL(model.baseUrl);
  return {
    name: `chat ${model.model}`,
    kind: SpanKind.CLIENT,
    id: modelSpanId(id, seq),
    parent: runSpanId(id),
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": providerName(model.provider),
      "gen_ai.request.model": model.model,
      "gen_ai.request.temperature": model.temperature,
      "gen_ai.request.max_tokens": model.maxOutputTokens,
      "gen_ai.response.finish_reasons": replied && [finishReasonOf(activity)],
      "gen_ai.usage.input_tokens": usage?.input,
      "gen_ai.usage.output_tokens": usage?.output,
      "gen_ai.usage.cache_read.input_tokens": usage?.cached,
      "gen_ai.usage.cache_creation.input_tokens": usage?.cacheWritten,
      "server.address": hostname,
      "server.port": Number(port) || (protocol === "https:" ? 443 : 80),
      "reins.cost": replied?.cost,
    },
  };
}

const toolSpan = ({ id }: Commit, { call, tool }: Of<"call">): SpanOutline => ({
  name: `execute_tool ${tool}`,
  kind: SpanKind.INTERNAL,
  id: call.innerRun ? callerSpanId(call.innerRun) : callSpanId(id, call.id),
  parent: runSpanId(id),
  attributes: {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool,
    "gen_ai.tool.call.id": call.id,
    "gen_ai.tool.type": "function",
    "http.response.status_code": call.exchange?.response?.status,
    "reins.call.decision": call.decided?.decision,
    "reins.call.supplied": call.supplied,
  },
});

/** An activity's span in the GenAI conventions, without any messages, inputs or results. */
export function outlineOf(commit: Commit, activity: Activity): SpanOutline {
  const { agent, conversation } = commit.state.started;
  const outline =
    activity.kind === "run"
      ? agentSpan(commit, activity)
      : activity.kind === "model"
        ? chatSpan(commit, activity)
        : toolSpan(commit, activity);
  Object.assign(outline.attributes, {
    "gen_ai.agent.name": agent,
    "gen_ai.conversation.id": conversation,
    "reins.run.id": commit.id,
    "error.type": activity.error?.code,
  });
  return outline;
}
