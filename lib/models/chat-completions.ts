import OpenAI from "openai";
import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { Model } from "../core/definitions/model";
import type { Reply } from "../core/events";
import { DEFAULTS } from "../core/limits";
import type { Message, ModelRequest } from "../core/model-request";
import { messageOf } from "../core/refusal";
import { ModelFailure } from "./failure";
import { sdkFetch } from "./sdk-fetch";
import type { WireFormat } from "./wire-format";

const clients = new WeakMap<Model, OpenAI>();

function clientOf(model: Model): OpenAI {
  // Every setting is given, or the SDK would take it from the environment and send it to another provider.
  const client =
    clients.get(model) ??
    new OpenAI({
      baseURL: model.baseUrl,
      apiKey: model.apiKey ?? "none",
      organization: null,
      project: null,
      maxRetries: 0,
      fetch: sdkFetch(model.idleTimeoutMs ?? DEFAULTS.modelIdleTimeoutMs),
    });
  clients.set(model, client);
  return client;
}

function wireMessage(message: Message): ChatCompletionMessageParam {
  switch (message.role) {
    case "user":
      return { role: "user", content: message.text };
    case "tool":
      return {
        role: "tool",
        tool_call_id: message.callId,
        content: message.isError ? `Error: ${message.content}` : message.content,
      };
    case "assistant": {
      if (message.calls.length === 0) return { role: "assistant", content: message.text };
      const tool_calls = message.calls.map(({ id, ...call }) => ({ id, type: "function" as const, function: call }));
      return { role: "assistant", content: message.text || null, tool_calls };
    }
  }
}

const bodyOf = (model: Model, { system, messages, tools }: ModelRequest): ChatCompletionCreateParamsStreaming => ({
  model: model.model,
  messages: [{ role: "system", content: system }, ...messages.map(wireMessage)],
  tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
  temperature: model.temperature,
  max_tokens: model.maxOutputTokens,
  stream: true,
  stream_options: { include_usage: true },
});

export const chatCompletions: WireFormat = {
  bodyOf,
  async ask(model, request, { signal, onDelta }) {
    const reply: Reply = { text: "", calls: [] };
    let finish: string | undefined;
    try {
      for await (const chunk of await clientOf(model).chat.completions.create(bodyOf(model, request), { signal })) {
        if (chunk.usage) {
          const { prompt_tokens, completion_tokens, prompt_tokens_details } = chunk.usage;
          reply.usage = {
            input: prompt_tokens,
            output: completion_tokens,
            cached: prompt_tokens_details?.cached_tokens,
          };
        }
        const [choice] = chunk.choices;
        finish = choice?.finish_reason ?? finish;
        const text = choice?.delta.content;
        if (text) {
          reply.text += text;
          onDelta({ text });
        }
        for (const { index, id, function: part } of choice?.delta.tool_calls ?? []) {
          reply.calls[index] ??= { id, name: part?.name ?? "", arguments: "" };
          reply.calls[index].arguments += part?.arguments ?? "";
        }
      }
    } catch (error) {
      const cause = (error instanceof OpenAI.APIConnectionError && error.cause) || error;
      throw cause instanceof ModelFailure ? cause : new ModelFailure("model_unreachable", messageOf(cause), true);
    }
    if (!finish) throw new ModelFailure("model_cut_off", "The reply ended before the model had finished.", true);
    return finish === "length" ? { ...reply, truncated: true } : reply;
  },
};
