import { createHash } from "node:crypto";
import { type JsonObject, stringifyJson } from "../../../core/json/json";
import type { Reply } from "../../../core/run/events";
import type { AssistantMessage, WireCall } from "../../../core/run/model-request";

/** `prefix` is a digest of everything before the reasoning, for a provider whose signature depends on that. */
type Reasoning = { reasoning: string; signed?: JsonObject; prefix?: string };

/**
 * The Responses and Messages formats return a reply as a list of parts. Signed reasoning must be sent back unchanged
 * and in the same position.
 */
export type Part<Call = Reply["calls"][number]> = { text: string; phase?: string } | Reasoning | { call: Call };

/** The stored form of the parts. Only a call's position is stored, because its id and arguments may have to change. */
type Layout = Part<true>[];

export function replyOf(parts: Part[]): Pick<Reply, "text" | "reasoning" | "calls" | "replay"> {
  const texts = parts.filter((part) => "text" in part);
  const final = texts.filter(({ phase }) => phase === "final_answer");
  const layout = parts.flatMap((part): Layout => {
    if ("reasoning" in part) return part.signed ? [{ ...part, reasoning: "" }] : [];
    return ["call" in part ? { call: true } : part];
  });
  return {
    text: (final.length > 0 ? final : texts).map(({ text }) => text).join(""),
    reasoning: parts.flatMap((part) => ("reasoning" in part && part.reasoning) || []).join("\n\n") || undefined,
    calls: parts.flatMap((part) => ("call" in part ? part.call : [])),
    replay: layout.some((part) => "signed" in part || ("phase" in part && part.phase)) ? layout : undefined,
  };
}

export function partsOf({ text, calls, origin }: AssistantMessage): Part<WireCall>[] {
  const left = calls.map((call) => ({ call }));
  const placed = ((origin?.replay ?? []) as Layout).flatMap((part): Part<WireCall>[] =>
    "call" in part ? left.splice(0, 1) : [part],
  );
  const hasText = placed.some((part) => "text" in part && part.text.trim());
  // Providers reject blank text.
  return [...placed, ...(hasText ? [] : [{ text }]), ...left].filter((part) => !("text" in part) || part.text.trim());
}

/** A running digest of a request. Anthropic accepts a thinking block only if everything before it is unchanged. */
export class Prefix {
  readonly #hash = createHash("sha256");

  constructor(system: unknown, tools: unknown) {
    this.#hash.update(stringifyJson([system, tools]));
  }

  add(role: string, block: unknown): void {
    this.#hash.update(stringifyJson([role, block]));
  }

  get digest(): string {
    return this.#hash.copy().digest("base64url").slice(0, 22);
  }
}
