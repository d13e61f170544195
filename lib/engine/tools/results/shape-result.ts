import type { Tool } from "../../../core/definitions/tool";
import { messageOf } from "../../../core/errors";
import { LIMITS } from "../../../core/limits";
import type { Result } from "../../../core/run/events";
import { effectOf } from "../../../core/tools/tool-rules";
import type { Scrub } from "../../../platform/net/scrub";
import { inThread } from "../../../platform/threads/pool";
import type { ActionReply } from "../action";
import { reasonsIn } from "./error-reasons";
import { LONG_TEXT_TIMEOUT_MS } from "./long-text";
import { contentOf, withNote } from "./notes";

const isEmpty = (text: string) => /^(|null|""|\[\s*\]|\{\s*\})$/.test(text.trim());

export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const note = `[Cut: these are the first ${length} of ${text.length} characters. Ask for less to see the rest.]`;
  return `${text.slice(0, length).toWellFormed()}\n${note}`;
}

/** Turns an action's reply into the result for the model: readable, trimmed and never empty, but not yet shortened. */
export async function shapeResult(tool: Tool, reply: ActionReply, scrub: Scrub = (text) => text): Promise<Result> {
  if (reply.isError) {
    const body = tool.trim ? reasonsIn(reply, tool) : await readable(reply, scrub);
    const content = [scrub(reply.heading ?? ""), body].join("\n").trim();
    return { isError: true, content: isEmpty(content) ? "The call failed without saying why." : content };
  }
  const { text, isError = false } =
    tool.trim && !isEmpty(reply.text)
      ? await trimmed(tool, tool.trim, reply.text)
      : { text: await readable(reply, scrub) };
  const nothing =
    effectOf(tool) === "read" ? "The call succeeded, and found nothing." : "The call succeeded, and returned no data.";
  const content = isEmpty(text) ? (tool.emptyMessage ?? nothing) : text;
  return { isError, content: reply.headers ? withNote(contentOf(content), "headers", scrub(reply.headers)) : content };
}

async function readable({ text, pageUrl }: ActionReply, scrub: Scrub): Promise<string> {
  if (!pageUrl) return text;
  const page = { html: text, url: scrub(pageUrl) };
  // A page that cannot be converted is still the call's result.
  const markdown = await inThread("pageAsMarkdown", page, { timeoutMs: LONG_TEXT_TIMEOUT_MS }).catch(() => text);
  // Decoding the page's HTML entities can reveal a secret.
  return scrub(markdown) || "The page has no text. It may need a browser to run its scripts.";
}

async function trimmed(tool: Tool, expression: string, text: string): Promise<ActionReply> {
  const attempt = await inThread("trim", { expression, text }, { timeoutMs: LIMITS.trimMs }).catch((error) => ({
    problem: messageOf(error),
  }));
  if ("text" in attempt) return attempt;
  // Withhold the response, which may hold what the trim should hide. Do not report a change as failed, or the model
  // would repeat it.
  return {
    isError: effectOf(tool) === "read",
    text: `The call succeeded, but its response is withheld because the tool's trim expression failed: ${attempt.problem}`,
  };
}
