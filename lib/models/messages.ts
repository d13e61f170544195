import Anthropic from "@anthropic-ai/sdk";
import type {
  ContentBlock,
  ContentBlockParam,
  MessageCreateParamsStreaming,
  RawMessageStreamEvent,
  StopReason,
  Tool,
  Usage,
} from "@anthropic-ai/sdk/resources/messages/messages";
import type { Endpoint, Model } from "../core/definitions/model";
import { parseJson, stringifyJson } from "../core/json";
import type { Message, ModelRequest, WireCall } from "../core/model-request";
import { PROVIDERS } from "../core/providers";
import { brokenOff, withheld } from "./failure";
import { type Part, partsOf, replyOf } from "./parts";
import { sdkOptions, streamOptions } from "./sdk-fetch";
import { usageOf } from "./usage";
import type { Accumulator, OnDelta, WireFormat } from "./wire-format";

/** The format demands a limit. This one leaves room for thinking. */
const DEFAULT_MAX_TOKENS = 16_000;

/** What each reason for stopping leaves of the reply. One that the SDK adds fails the type check until it is listed. */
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

function blockOf(part: Part<WireCall>): ContentBlockParam {
  if ("reasoning" in part) return part.signed as unknown as ContentBlockParam;
  if ("text" in part) return { type: "text", text: part.text };
  const { id, name, arguments: input } = part.call;
  return { type: "tool_use", id, name, input: parseJson(input) };
}

function blocksOf(message: Message): ContentBlockParam[] {
  switch (message.role) {
    case "user":
      return [{ type: "text", text: message.text }];
    case "tool":
      return [
        { type: "tool_result", tool_use_id: message.callId, content: message.content, is_error: message.isError },
      ];
    case "assistant":
      return partsOf(message).map(blockOf);
  }
}

/** Roles alternate, so all the results of one turn share a message. */
function turnsOf(messages: Message[]) {
  const turns: { role: "user" | "assistant"; content: ContentBlockParam[] }[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...blocksOf(message));
    else turns.push({ role, content: blocksOf(message) });
  }
  return turns;
}

function thinkingOf(effort: Model["reasoningEffort"]): Partial<MessageCreateParamsStreaming> {
  if (!effort) return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  // Without `display`, some models leave their thinking out, and the trace would have no thoughts.
  return {
    thinking: { type: "adaptive", display: "summarized" },
    output_config: { effort: effort === "minimal" ? "low" : effort },
  };
}

const bodyOf = (model: Model, { system, messages, tools }: ModelRequest): MessageCreateParamsStreaming => ({
  model: model.model,
  system,
  messages: turnsOf(messages),
  tools:
    tools.length > 0
      ? tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters as Tool.InputSchema }))
      : undefined,
  ...(model.temperature !== undefined && { temperature: model.temperature }),
  ...thinkingOf(model.reasoningEffort),
  max_tokens: model.maxOutputTokens ?? DEFAULT_MAX_TOKENS,
  cache_control: PROVIDERS[model.provider].cacheWriteFactor ? { type: "ephemeral" } : undefined,
  stream: true,
});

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

function accumulator(onDelta: OnDelta): Accumulator<RawMessageStreamEvent> {
  const blocks = new Map<number, GrowingBlock>();
  const usage: Partial<Usage> = {};
  let stopReason: StopReason | null = null;
  return {
    add(event) {
      if (event.type === "message_start") Object.assign(usage, event.message.usage);
      if (event.type === "content_block_start")
        blocks.set(event.index, { start: event.content_block, text: "", signature: "" });
      if (event.type === "message_delta") {
        stopReason = event.delta.stop_reason ?? stopReason;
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
      if (STOPS[stopReason] === "withheld") throw withheld();
      if (STOPS[stopReason] === "broken") throw brokenOff(stopReason);
      const [cached, cacheWritten] = [usage.cache_read_input_tokens ?? 0, usage.cache_creation_input_tokens ?? 0];
      // Here `input_tokens` leaves out what was read from the cache or written to it.
      const input = Number(usage.input_tokens) + cached + cacheWritten;
      return {
        ...replyOf([...blocks.values()].flatMap(partsOfBlock)),
        truncated: STOPS[stopReason] === "truncated" || undefined,
        usage: usageOf({ input, output: usage.output_tokens, cached, cacheWritten }),
      };
    },
  };
}

export const messages: WireFormat<RawMessageStreamEvent> = {
  bodyOf,
  stream: (model, body, signal) => sdkOf(model).post("/v1/messages", streamOptions(body, signal)),
  accumulator,
  async modelIds(endpoint, signal) {
    const { data } = await sdkOf(endpoint).models.list({ limit: 1000 }, { signal });
    return data.map(({ id }) => id);
  },
};
