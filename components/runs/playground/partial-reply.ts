import { tryParseJson } from "@/lib/core/json/json";

const TEXT_FIELD = /"(text|reasoning|plan|criticism|answer|question)"\s*:\s*"((?:[^"\\]|\\u[\da-f]{4}|\\[^u])*)/gi;

/** What to show of a reply that is still arriving. Of a command, that is the text field being written, not its JSON. */
export function readPartialReply(text: string): { text: string; isThought: boolean } {
  if (!/^\s*(```|\{|$)/.test(text)) return { text, isThought: false };
  const [, field = "", written = ""] = [...text.matchAll(TEXT_FIELD)].at(-1) ?? [];
  return {
    text: String(tryParseJson(`"${written}"`) ?? written),
    isThought: field !== "answer" && field !== "question",
  };
}
