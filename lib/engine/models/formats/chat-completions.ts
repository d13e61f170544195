import type {
  ChatCompletionContentPartText,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { Model } from "../../../core/definitions/model";
import type { AssistantMessage, Message, ModelRequest } from "../../../core/run/model-request";
import type { Rules } from "../rules";
import { ChatAccumulator, type ChatChunk, type ChatReplay } from "./chat-accumulator";
import { modelIds, streamFrom } from "./openai-sdk";
import type { WireFormat } from "./wire-format";
import { resultText } from "./wire-format";

/** Gemini accepts this instead of a signature, for calls that another model made. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

const CACHED = { cache_control: { type: "ephemeral" } };

/** In Mistral's shape, which OpenAI's types lack. */
const contentWith = ({ text: thought, signature }: NonNullable<ChatReplay["thinking"]>, text: string) =>
  [
    { type: "thinking", thinking: [{ type: "text", text: thought }], signature },
    ...(text ? [{ type: "text", text }] : []),
  ] as ChatCompletionContentPartText[];

function assistantMessage(rules: Rules, { text, calls, origin }: AssistantMessage): ChatCompletionMessageParam {
  const { fields, callExtras = [], thinking } = (origin?.replay ?? {}) as ChatReplay;
  const tool_calls = calls.map(({ id, ...call }, i) => ({
    id,
    type: "function" as const,
    function: call,
    extra_content: callExtras[i] ?? (rules.signsCalls && i === 0 ? UNSIGNED : undefined),
  }));
  return {
    role: "assistant",
    ...(calls.length > 0 ? { content: text || null, tool_calls } : { content: text }),
    ...(thinking && { content: contentWith(thinking, text) }),
    ...(rules.alwaysReasoningContent && { reasoning_content: "" }),
    ...fields,
  };
}

function wireMessage(rules: Rules, message: Message): ChatCompletionMessageParam {
  switch (message.role) {
    case "user":
      return { role: "user", content: message.text };
    case "tool":
      return { role: "tool", tool_call_id: message.callId, content: resultText(message) };
    case "assistant":
      return assistantMessage(rules, message);
  }
}

/** Several providers reject unknown fields, so a field is sent only when it is needed. */
function bodyOf(
  model: Model,
  { system, messages, tools, replySchema }: ModelRequest,
  rules: Rules,
): ChatCompletionCreateParamsStreaming {
  const content = rules.caching === "shared" ? [{ type: "text" as const, text: system, ...CACHED }] : system;
  return {
    model: model.model,
    messages: [{ role: "system", content }, ...messages.map((message) => wireMessage(rules, message))],
    tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    response_format: replySchema && {
      type: "json_schema",
      json_schema: { name: "reply", strict: true, schema: replySchema },
    },
    temperature: model.temperature,
    reasoning_effort: model.reasoningEffort,
    [rules.maxCompletionTokens ? "max_completion_tokens" : "max_tokens"]: model.maxOutputTokens,
    ...(rules.caching && CACHED),
    stream: true,
    stream_options: rules.usageUnasked ? undefined : { include_usage: true },
  };
}

export const chatCompletions: WireFormat<ChatChunk> = {
  bodyOf,
  stream: streamFrom("/chat/completions"),
  accumulator: (onDelta) => new ChatAccumulator(onDelta),
  modelIds,
};
