import type { Result } from "../../../core/run/events";
import { inThread } from "../../../platform/threads/pool";
import { howToFilter, howToReadOn, resultIdOf } from "../../prompt/tools/read-result";
import { LONG_TEXT_TIMEOUT_MS, SHORT_TEXT } from "./long-text";
import { describeCuts, withNote } from "./notes";
import { type Shortened, shorten, shortenText } from "./shorten";

export type Fitted = { result: Result; file?: string };

export async function shortened(text: string, limit: number): Promise<Shortened> {
  if (text.length <= SHORT_TEXT) return shorten({ text, limit });
  return inThread("shorten", { text, limit }, { timeoutMs: LONG_TEXT_TIMEOUT_MS }).catch(() =>
    // The call has been made, so it must get a result even if the thread ran out of time or memory.
    shortenText(text, limit),
  );
}

/** Shortens a result that is past the limit. `keep` stores the whole result, and returns the file's id if it could. */
export async function fit(
  result: Result,
  limit: number,
  keep?: (text: string) => Promise<string | undefined>,
): Promise<Fitted> {
  if (result.content.length <= limit) return { result };
  const part = await shortened(result.content, limit);
  const [first] = part.cuts;
  if (!first) return { result: { ...result, content: part.text } };
  const file = await keep?.(result.content);
  const advice = file
    ? `${howToReadOn({ result: resultIdOf(file), path: first.path || (first.unit === "fields" ? "/" : undefined), offset: first.shown })} ${howToFilter(first.unit !== "characters")}`
    : "Ask for less to see the rest.";
  return { result: { ...result, content: withNote(part, "shortened", `${describeCuts(part.cuts)} ${advice}`) }, file };
}
