import type { JsonObject } from "../../../core/json/json";
import type { Reply } from "../../../core/run/events";
import type { AssistantMessage, WireCall } from "../../../core/run/model-request";

/** `prefix` is a digest of all that came before it, for a provider that binds its signature to that. */
type Reasoning = { reasoning: string; signed?: JsonObject; prefix?: string };

/** Responses and Messages give a reply as parts, and want signed reasoning back unchanged and in its place among them. */
export type Part<Call = Reply["calls"][number]> = { text: string; phase?: string } | Reasoning | { call: Call };

/** How it is stored. A call only keeps its place, since its id and arguments may have to change. */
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
  // Blank text is refused.
  return [...placed, ...(hasText ? [] : [{ text }]), ...left].filter((part) => !("text" in part) || part.text.trim());
}
