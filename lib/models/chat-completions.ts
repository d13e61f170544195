import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { Model } from "../core/definitions/model";
import type { AssistantMessage, Message, ModelRequest } from "../core/model-request";
import { PROVIDERS, type Provider } from "../core/providers";
import { ChatAccumulator, type ChatChunk, type ChatReplay } from "./chat-accumulator";
import { modelIds, streamFrom } from "./openai-sdk";
import { resultText } from "./result-text";
import type { WireFormat } from "./wire-format";

/** What Gemini takes in place of a signature, on calls that another model made. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

function assistantMessage(provider: Provider, { text, calls, origin }: AssistantMessage): ChatCompletionMessageParam {
  const { fields, callExtras = [] } = (origin?.replay ?? {}) as ChatReplay;
  const tool_calls = calls.map(({ id, ...call }, i) => ({
    id,
    type: "function" as const,
    function: call,
    extra_content: callExtras[i] ?? (provider.signsCalls && i === 0 ? UNSIGNED : undefined),
  }));
  return {
    role: "assistant",
    ...(calls.length > 0 ? { content: text || null, tool_calls } : { content: text }),
    ...(provider.alwaysReasoningContent && { reasoning_content: "" }),
    ...fields,
  };
}

function wireMessage(provider: Provider, message: Message): ChatCompletionMessageParam {
  switch (message.role) {
    case "user":
      return { role: "user", content: message.text };
    case "tool":
      return { role: "tool", tool_call_id: message.callId, content: resultText(message) };
    case "assistant":
      return assistantMessage(provider, message);
  }
}

/** Several providers refuse fields that they do not know, so only what the user set is sent. */
function bodyOf(
  model: Model,
  { system, messages, tools, replySchema }: ModelRequest,
): ChatCompletionCreateParamsStreaming {
  const provider = PROVIDERS[model.provider];
  return {
    model: model.model,
    messages: [{ role: "system", content: system }, ...messages.map((message) => wireMessage(provider, message))],
    tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    response_format:
      replySchema && model.provider === "llama-cpp" && tools.length === 0
        ? { type: "json_schema", json_schema: { name: "reply", schema: replySchema } }
        : undefined,
    temperature: model.temperature,
    reasoning_effort: model.reasoningEffort,
    [provider.maxCompletionTokens ? "max_completion_tokens" : "max_tokens"]: model.maxOutputTokens,
    stream: true,
    stream_options: provider.usageUnasked ? undefined : { include_usage: true },
  };
}

export const chatCompletions: WireFormat<ChatChunk> = {
  bodyOf,
  stream: streamFrom("/chat/completions"),
  accumulator: (onDelta) => new ChatAccumulator(onDelta),
  modelIds,
};
