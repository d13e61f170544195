import type {
  EasyInputMessage,
  Response,
  ResponseCreateParamsStreaming,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import type { Model } from "../../../core/definitions/model";
import { stringifyJson } from "../../../core/json/json";
import type { Message, ModelRequest, WireCall } from "../../../core/run/model-request";
import { withheld } from "../failure";
import { failureOfError } from "../provider-errors";
import type { Rules } from "../rules";
import { modelIds, streamFrom } from "./openai-sdk";
import { type Part, partsOf, replyOf } from "./parts";
import type { Accumulator, OnDelta, WireFormat } from "./wire-format";
import { resultText, usageOf } from "./wire-format";

function itemOf(part: Part<WireCall>): ResponseInputItem {
  if ("reasoning" in part) return part.signed as unknown as ResponseInputItem;
  if ("text" in part)
    return { type: "message", role: "assistant", content: part.text, phase: part.phase as EasyInputMessage["phase"] };
  const { id, ...call } = part.call;
  return { type: "function_call", call_id: id, ...call };
}

function itemsOf(message: Message): ResponseInputItem[] {
  switch (message.role) {
    case "user":
      return [{ role: "user", content: message.text }];
    case "tool":
      return [{ type: "function_call_output", call_id: message.callId, output: resultText(message) }];
    case "assistant":
      return partsOf(message).map(itemOf);
  }
}

const bodyOf = (
  model: Model,
  { system, messages, tools, replySchema }: ModelRequest,
  rules: Rules,
): ResponseCreateParamsStreaming => ({
  model: model.model,
  instructions: system,
  input: messages.flatMap(itemsOf),
  // Without `strict: false`, every optional input would become required.
  tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", ...tool, strict: false })) : undefined,
  temperature: model.temperature,
  text: replySchema && { format: { type: "json_schema", name: "reply", strict: true, schema: replySchema } },
  reasoning: rules.summaries
    ? { effort: model.reasoningEffort, summary: "auto" }
    : model.reasoningEffort && { effort: model.reasoningEffort },
  max_output_tokens: model.maxOutputTokens,
  store: false,
  stream: true,
});

function partsOfItem(item: ResponseOutputItem): Part[] {
  switch (item.type) {
    case "function_call":
      return [{ call: { id: item.call_id, name: item.name, arguments: item.arguments ?? "" } }];
    case "message":
      return item.content.map((content) => {
        if (content.type === "refusal") throw withheld(content.refusal);
        return { text: content.text, phase: item.phase ?? undefined };
      });
    case "reasoning": {
      const { type, encrypted_content } = item;
      const summary = (item.summary ?? []).map((part) => ({ ...part }));
      const reasoning = (summary.length > 0 ? summary : (item.content ?? [])).map(({ text }) => text).join("\n\n");
      // Nothing is stored with the provider, so an item's id would not be found there.
      return [{ reasoning, signed: encrypted_content ? { type, summary, encrypted_content } : undefined }];
    }
    default:
      return [];
  }
}

function accumulator(onDelta: OnDelta): Accumulator<ResponseStreamEvent> {
  const items: ResponseOutputItem[] = [];
  let ended: Response | undefined;
  let incomplete = false;
  return {
    add(event) {
      switch (event.type) {
        case "response.output_text.delta":
          return onDelta({ text: event.delta });
        case "response.reasoning_text.delta":
        case "response.reasoning_summary_text.delta":
          return onDelta({ reasoning: event.delta });
        case "response.reasoning_summary_part.done":
          return onDelta({ reasoning: "\n\n" });
        // An item that is only "added" may be partial.
        case "response.output_item.done":
          return void items.push(event.item);
        case "response.completed":
        case "response.incomplete":
          ended = event.response;
          incomplete = event.type === "response.incomplete";
          return;
        case "response.failed":
          throw failureOfError(stringifyJson(event.response.error));
        case "error":
          throw failureOfError(stringifyJson(event));
      }
    },
    reply() {
      if (!ended) return undefined;
      const { usage, output = [], incomplete_details } = ended;
      if (incomplete_details?.reason === "content_filter") throw withheld();
      return {
        ...replyOf((items.length > 0 ? items : output).flatMap(partsOfItem)),
        truncated: incomplete || undefined,
        usage: usageOf({
          input: usage?.input_tokens,
          output: usage?.output_tokens,
          cached: usage?.input_tokens_details?.cached_tokens,
          cacheWritten: usage?.input_tokens_details?.cache_write_tokens,
        }),
      };
    },
  };
}

export const responses: WireFormat<ResponseStreamEvent> = {
  bodyOf,
  stream: streamFrom("/responses"),
  accumulator,
  modelIds,
};
