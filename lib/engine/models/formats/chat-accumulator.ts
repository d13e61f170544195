import { asText, type Json, type JsonObject, stringifyJson, tryParseJson } from "../../../core/json/json";
import type { Reply } from "../../../core/run/events";
import { brokenOff, withheld } from "../failure";
import { failureOfError } from "../provider-errors";
import type { Accumulator, OnDelta } from "./wire-format";
import { usageOf } from "./wire-format";

// These types describe what servers really send, which differs from OpenAI's types.

type Block = { type: string; text?: string; thinking?: Block[]; signature?: string | null };

type CallFragment = {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: Json };
  extra_content?: Json;
};

type ChatDelta = {
  content?: string | Block[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: JsonObject[] | null;
  tool_calls?: CallFragment[] | null;
};

type ChatUsage = {
  prompt_tokens: number;
  completion_tokens: number;
  total_tokens?: number;
  prompt_cache_hit_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
};

export type ChatChunk = {
  object?: string;
  choices?: { delta?: ChatDelta; message?: ChatDelta; finish_reason?: string | null }[] | null;
  usage?: ChatUsage | null;
  x_groq?: { usage?: ChatUsage };
};

type Thinking = { text: string; signature?: string };

/** Reasoning is sent back in the fields that it arrived in, so each provider gets only fields that it knows. */
export type ChatReplay = { fields?: JsonObject; callExtras?: Json[]; thinking?: Thinking };

type PartialCall = Reply["calls"][number] & { index?: number; extra?: Json };

const REASONING_FIELDS = ["reasoning_content", "reasoning"] as const;
/**
 * Known values of `finish_reason`. Gemini adds a cause, as in `content_filter: RECITATION`. Any other value means a
 * broken reply.
 */
const FINISHES = {
  whole: /^(stop|stop_sequence|end_turn|eos|eos_token|tool_calls?|tool_use|function_call)$/i,
  truncated: /^(length|model_length|max_tokens)$/i,
  malformed: /^function_call_filter|malformed_function_call/i,
  withheld: /^(content_filter|refusal|safety|recitation|blocklist|prohibited_content|spii)/i,
};
const INLINE_THINKING = /^\s*<think>(.*?)(?:<\/think>\s*|$)/s;

const textOf = (blocks: Block[] = []) => blocks.map(({ text = "" }) => text).join("");

/** The SDK's own accumulator loses or merges the calls of several providers, and drops their reasoning. */
export class ChatAccumulator implements Accumulator<ChatChunk> {
  #text = "";
  #reasoning = "";
  #refusal = "";
  #finish?: string;
  #usage?: ChatUsage;
  #thinking?: Thinking;
  readonly #fields: Partial<Record<(typeof REASONING_FIELDS)[number], string>> = {};
  readonly #details: JsonObject[] = [];
  readonly #calls: PartialCall[] = [];

  constructor(private readonly onDelta: OnDelta) {}

  add(chunk: ChatChunk): void {
    if (chunk.object === "error") throw failureOfError(stringifyJson(chunk));
    this.#usage = chunk.usage ?? chunk.x_groq?.usage ?? this.#usage;
    const choice = chunk.choices?.[0];
    this.#finish = choice?.finish_reason || this.#finish;
    const delta = choice?.delta ?? choice?.message;
    if (!delta) return;

    const blocks = Array.isArray(delta.content) ? delta.content : [];
    const text = typeof delta.content === "string" ? delta.content : textOf(blocks);
    const reasoning =
      delta.reasoning_content || delta.reasoning || blocks.map(({ thinking }) => textOf(thinking)).join("");
    this.#text += text;
    this.#reasoning += reasoning;
    this.#refusal += delta.refusal ?? "";
    if (text || reasoning) this.onDelta({ text: text || undefined, reasoning: reasoning || undefined });

    for (const field of REASONING_FIELDS) {
      if (typeof delta[field] === "string") this.#fields[field] = (this.#fields[field] ?? "") + delta[field];
    }
    for (const block of blocks) if (block.type === "thinking") this.#addThinking(block);
    for (const detail of delta.reasoning_details ?? []) this.#addDetail(detail);
    for (const fragment of delta.tool_calls ?? []) this.#addFragment(fragment);
  }

  /** Mistral sends reasoning as a content block, and expects it back in that form. */
  #addThinking({ thinking, signature }: Block): void {
    const before = this.#thinking;
    this.#thinking = { text: (before?.text ?? "") + textOf(thinking), signature: signature ?? before?.signature };
  }

  /** OpenRouter streams one signed block of reasoning as many pieces, and wants it back as one. */
  #addDetail(piece: JsonObject): void {
    const last = this.#details.at(-1);
    const field = piece.type === "reasoning.summary" ? "summary" : "text";
    if (!last || last.type !== piece.type || last.index !== piece.index || piece.type === "reasoning.encrypted") {
      this.#details.push({ ...piece });
      return;
    }
    const filled = Object.entries(piece).filter(([, value]) => value);
    Object.assign(last, Object.fromEntries(filled), { [field]: `${last[field] ?? ""}${piece[field] ?? ""}` });
  }

  #addFragment({ index, id, function: part, extra_content }: CallFragment): void {
    // Gemini omits the index and Ollama repeats it. So a new id, or a name after a complete call, starts a new call.
    const place = index ?? undefined;
    let call = this.#calls.findLast((call) => (place ?? call.index) === call.index && (!id || (call.id ?? id) === id));
    if (!call || (part?.name && call.name && startsAnother(call, part))) {
      call = { index: place, name: "", arguments: "" };
      this.#calls.push(call);
    }
    call.id ??= id || undefined;
    call.name ||= asText(part?.name ?? "");
    call.arguments += asText(part?.arguments ?? "");
    call.extra ??= extra_content;
  }

  reply(): Reply | undefined {
    const finish = this.#finish;
    if (!finish) return undefined;
    if (this.#refusal) throw withheld(this.#refusal);
    if (FINISHES.withheld.test(finish)) throw withheld(`The provider withheld the reply: ${finish}.`);
    if (!Object.values(FINISHES).some((known) => known.test(finish))) throw brokenOff(finish);

    const [thinking = "", inline] = INLINE_THINKING.exec(this.#text) ?? [];
    const fields = { ...this.#fields, ...(this.#details.length > 0 && { reasoning_details: this.#details }) };
    const callExtras = this.#calls.map(({ extra = null }) => extra);
    const hasReplay = Object.keys(fields).length > 0 || callExtras.some(Boolean) || this.#thinking;
    return {
      text: this.#text.slice(thinking.length),
      reasoning: this.#reasoning || inline?.trim() || undefined,
      calls: this.#calls.map(({ index, extra, ...call }) => call),
      truncated: FINISHES.truncated.test(finish) || undefined,
      malformed: FINISHES.malformed.test(finish) ? finish : undefined,
      usage: this.#usage && totalsOf(this.#usage),
      replay: hasReplay ? { fields, callExtras, ...(this.#thinking && { thinking: this.#thinking }) } : undefined,
    };
  }
}

/** Whether a fragment with a tool name starts a new call. Some servers repeat the name within one call. */
const startsAnother = (call: PartialCall, part: NonNullable<CallFragment["function"]>) =>
  part.name !== call.name ||
  (/^\s*\{/.test(asText(part.arguments ?? "")) && tryParseJson(call.arguments) !== undefined);

const totalsOf = (usage: ChatUsage) =>
  usageOf({
    input: usage.prompt_tokens,
    // Gemini counts thinking tokens only in the total.
    output: Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens),
    cached: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
    cacheWritten: usage.prompt_tokens_details?.cache_write_tokens,
  });
