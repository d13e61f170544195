import type { Tool } from "../core/definitions/tool";
import type { Result } from "../core/events";
import { messageOf } from "../core/refusal";
import { effectOf } from "../core/tool-rules";
import { inThread } from "../threads/pool";
import type { ActionReply } from "./action";

const TRIM_TIMEOUT_MS = 5000;

const isEmpty = (text: string) => /^(|null|""|\[\s*\]|\{\s*\})$/.test(text.trim());

export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const note = `[Cut: these are the first ${length} of ${text.length} characters. Ask for less to see the rest.]`;
  return `${text.slice(0, length).toWellFormed()}\n${note}`;
}

/** Turns what an action answered into what the model is handed: trimmed, and never empty. */
export async function shapeResult(tool: Tool, reply: ActionReply): Promise<Result> {
  const { text, isError = false } = reply.isError || isEmpty(reply.text) ? reply : await trimmed(tool, reply.text);
  if (!isEmpty(text)) return { isError, content: text };
  if (isError) return { isError, content: "The call failed without saying why." };
  const nothing =
    effectOf(tool) === "read" ? "The call succeeded, and found nothing." : "The call succeeded, and returned no data.";
  return { isError, content: tool.emptyMessage ?? nothing };
}

async function trimmed(tool: Tool, text: string): Promise<ActionReply> {
  if (!tool.trim) return { text };
  const attempt = await inThread("trim", { expression: tool.trim, text }, { timeoutMs: TRIM_TIMEOUT_MS }).catch(
    (error) => ({ problem: messageOf(error) }),
  );
  if ("text" in attempt) return attempt;
  // The whole response may hold what the trim was there to hide. And a change reported as failed would be made again.
  return {
    isError: effectOf(tool) === "read",
    text: `The call succeeded, but its response is withheld because the tool's trim expression failed: ${attempt.problem}`,
  };
}
