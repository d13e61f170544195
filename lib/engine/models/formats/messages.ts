import Anthropic from "@anthropic-ai/sdk";
import type {
  ContentBlock,
  ContentBlockParam,
  MessageCreateParamsStreaming,
  RawMessageStreamEvent,
  RefusalStopDetails,
  StopReason,
  Tool,
  Usage,
} from "@anthropic-ai/sdk/resources/messages/messages";
import type { Endpoint, Model } from "../../../core/definitions/model";
import { stringifyJson, tryParseJson } from "../../../core/json/json";
import type { Message, ModelRequest } from "../../../core/run/model-request";
import { brokenOff, type ModelFailure, withheld } from "../failure";
import type { Rules, Thinking } from "../rules";
import { type Part, Prefix, partsOf, replyOf } from "./parts";
import { sdkOptions, streamOptions } from "./sdk-fetch";
import type { Accumulator, OnDelta, WireFormat } from "./wire-format";
import { usageOf } from "./wire-format";

type Turn = { role: "user" | "assistant"; content: ContentBlockParam[] };
type Body = Omit<MessageCreateParamsStreaming, "messages"> & { messages: Turn[] };

/** The format demands a limit. This one leaves room for thinking. */
const DEFAULT_MAX_TOKENS = 16_000;

/** For models that take no effort: the share of the output limit that thinking may use. */
const BUDGET_SHARES = { low: 0.125, medium: 0.25, high: 0.5, xhigh: 0.75, max: 0.75 };
const SMALLEST_BUDGET = 1024;

const CACHED = { type: "ephemeral" } as const;

/** The state of the reply for each stop reason. If the SDK adds a reason, the type check fails until it is listed. */
const STOPS: Record<StopReason, "whole" | "truncated" | "withheld" | "broken"> = {
  end_turn: "whole",
  stop_sequence: "whole",
  tool_use: "whole",
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  refusal: "withheld",
  pause_turn: "broken",
  schema_enforcement_failed: "broken",
};

const clients = new WeakMap<Endpoint, Anthropic>();

function sdkOf(endpoint: Endpoint): Anthropic {
  // The SDK adds /v1 itself, and people give the address with and without it.
  const baseURL = endpoint.baseUrl.replace(/\/v1\/?$/, "");
  const client = clients.get(endpoint) ?? new Anthropic({ ...sdkOptions(endpoint), baseURL, streamIdleTimeout: null });
  clients.set(endpoint, client);
  return client;
}

function blockOf(part: Part): ContentBlockParam {
  if ("reasoning" in part) return part.signed as unknown as ContentBlockParam;
  if ("text" in part) return { type: "text", text: part.text };
  const { id = "", name, arguments: input } = part.call;
  return { type: "tool_use", id, name, input: tryParseJson(input) };
}

/**
 * Roles must alternate, so all the results of one step share a message. With a `prefix`, a thinking block is left out
 * if anything before it has changed since it was written. That happens after a tool search, or when history is dropped.
 */
function turnsOf(messages: Message[], prefix: Prefix | undefined): Turn[] {
  const turns: Turn[] = [];
  function add(role: Turn["role"], block: ContentBlockParam): void {
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(block);
    else turns.push({ role, content: [block] });
    prefix?.add(role, block);
  }
  for (const message of messages) {
    if (message.role === "user") add("user", { type: "text", text: message.text });
    else if (message.role === "tool") {
      const { callId, content, isError } = message;
      add("user", { type: "tool_result", tool_use_id: callId, content, is_error: isError });
    } else {
      for (const part of partsOf(message)) {
        const isStale = prefix && "reasoning" in part && part.prefix !== prefix.digest;
        if (!isStale) add("assistant", blockOf(part));
      }
    }
  }
  return turns;
}

/** Records on each thinking block of a reply the digest of everything before it. */
function withPrefixes(parts: Part[], { system, tools, messages }: Body): Part[] {
  if (!parts.some((part) => "reasoning" in part)) return parts;
  const prefix = new Prefix(system, tools);
  for (const { role, content } of messages) for (const block of content) prefix.add(role, block);
  return parts.map((part) => {
    const noted = "reasoning" in part ? { ...part, prefix: prefix.digest } : part;
    prefix.add("assistant", blockOf(part));
    return noted;
  });
}

function thinkingFields(
  asked: Model["reasoningEffort"],
  { budgeted, byDefault, off }: Thinking,
  maxTokens: number,
): Pick<Body, "thinking" | "output_config"> {
  // Without `display`, newer models leave their thinking out, and the trace would have no thoughts.
  const thinking = { type: "adaptive", display: "summarized" } as const;
  if (!asked) return byDefault ? { thinking } : {};
  if (asked === "none" && off) return { thinking: { type: off } };
  const effort = asked === "none" || asked === "minimal" ? "low" : asked;
  if (!budgeted) return { thinking, output_config: { effort } };
  const budget_tokens = Math.max(SMALLEST_BUDGET, Math.floor(maxTokens * BUDGET_SHARES[effort]));
  return budget_tokens < maxTokens ? { thinking: { type: "enabled", budget_tokens } } : {};
}

function bodyOf(model: Model, request: ModelRequest, rules: Rules): Body {
  const { messages, replySchema } = request;
  // The top-level `cache_control` caches the whole conversation, which other conversations cannot reuse. So the system
  // prompt gets its own.
  const system: Body["system"] =
    rules.caching === "shared" ? [{ type: "text", text: request.system, cache_control: CACHED }] : request.system;
  const tools =
    request.tools.length > 0
      ? request.tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters as Tool.InputSchema }))
      : undefined;
  const max_tokens = model.maxOutputTokens ?? DEFAULT_MAX_TOKENS;
  const { thinking, output_config } = thinkingFields(model.reasoningEffort, rules.thinking, max_tokens);
  return {
    model: model.model,
    system,
    messages: turnsOf(messages, rules.thinking.bound ? new Prefix(system, tools) : undefined),
    tools,
    ...(rules.takesTemperature && { temperature: model.temperature }),
    thinking,
    output_config: replySchema
      ? { ...output_config, format: { type: "json_schema", schema: replySchema } }
      : output_config,
    max_tokens,
    cache_control: rules.caching && CACHED,
    stream: true,
  };
}

function refusalOf(details: RefusalStopDetails | null | undefined): ModelFailure {
  const { explanation, category } = details ?? {};
  return withheld([explanation, category && `The category is ${category}.`].filter(Boolean).join(" ") || undefined);
}

/** A block as it started, with the text and signature that its deltas added. */
type GrowingBlock = { start: ContentBlock; text: string; signature: string };

function partsOfBlock({ start, text, signature }: GrowingBlock): Part[] {
  switch (start.type) {
    case "text":
      return [{ text: start.text + text }];
    case "tool_use":
      return [{ call: { id: start.id, name: start.name, arguments: text || stringifyJson(start.input ?? {}) } }];
    case "redacted_thinking":
      return [{ reasoning: "", signed: { ...start } }];
    case "thinking": {
      const block = { ...start, thinking: start.thinking + text, signature: signature || start.signature };
      return [{ reasoning: block.thinking, signed: block.signature ? block : undefined }];
    }
    default:
      return [];
  }
}

function accumulator(onDelta: OnDelta, body: Body): Accumulator<RawMessageStreamEvent> {
  const blocks = new Map<number, GrowingBlock>();
  const usage: Partial<Usage> = {};
  let stopReason: StopReason | null = null;
  let stopDetails: RefusalStopDetails | null | undefined;
  return {
    add(event) {
      if (event.type === "message_start") Object.assign(usage, event.message.usage);
      if (event.type === "content_block_start")
        blocks.set(event.index, { start: event.content_block, text: "", signature: "" });
      if (event.type === "message_delta") {
        stopReason = event.delta.stop_reason ?? stopReason;
        stopDetails = event.delta.stop_details ?? stopDetails;
        Object.assign(
          usage,
          Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, count]) => count !== null)),
        );
      }
      const block = event.type === "content_block_delta" && blocks.get(event.index);
      if (!block) return;
      const { delta } = event;
      if (delta.type === "signature_delta") block.signature += delta.signature;
      if (delta.type === "input_json_delta") block.text += delta.partial_json;
      if (delta.type === "text_delta") {
        block.text += delta.text;
        onDelta({ text: delta.text });
      }
      if (delta.type === "thinking_delta") {
        block.text += delta.thinking;
        onDelta({ reasoning: delta.thinking });
      }
    },
    reply() {
      if (!stopReason) return undefined;
      const stop = STOPS[stopReason] ?? "broken";
      if (stop === "withheld") throw refusalOf(stopDetails);
      if (stop === "broken") throw brokenOff(stopReason);
      const [cached, cacheWritten] = [usage.cache_read_input_tokens ?? 0, usage.cache_creation_input_tokens ?? 0];
      // Here `input_tokens` leaves out what was read from the cache or written to it.
      const input = Number(usage.input_tokens) + cached + cacheWritten;
      return {
        ...replyOf(withPrefixes([...blocks.values()].flatMap(partsOfBlock), body)),
        truncated: stop === "truncated" || undefined,
        usage: usageOf({ input, output: usage.output_tokens, cached, cacheWritten }),
      };
    },
  };
}

export const messages: WireFormat<RawMessageStreamEvent, Body> = {
  bodyOf,
  stream: (model, body, signal) => sdkOf(model).post("/v1/messages", streamOptions(body, signal)),
  accumulator,
  async modelIds(endpoint, signal) {
    const { data } = await sdkOf(endpoint).models.list({ limit: 1000 }, { signal });
    return data.map(({ id }) => id);
  },
};
