import { z } from "zod";
import { message, name } from "../../core/definitions/fields";
import { invalid } from "../../core/errors";
import { errorForProgram } from "../../core/invalid-input";
import type { JsonObject } from "../../core/json/json";
import type { Started } from "../../core/run/events";
import { timeZone } from "../shapes";

const MAX_MESSAGES = 10_000;

type HistoryMessage = NonNullable<Started["history"]>[number];

const part = z.object({ type: z.string().max(100), text: z.string().optional(), refusal: z.string().optional() });

const chatMessage = z.object({
  role: z.enum(["user", "assistant", "system", "developer", "tool", "function"]),
  content: z.union([z.string(), z.array(part)], "Expected text, or a list of parts").nullish(),
});

// Parsing drops every other parameter, because only the published version configures the agent.
const body = z.object({
  model: name,
  messages: z.array(z.unknown()).max(MAX_MESSAGES).pipe(z.array(chatMessage)),
  n: z.literal(1, "An agent gives one answer, so this must be 1").nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  user: z.string().nullish(),
  safety_identifier: z.string().nullish(),
  metadata: z.object({ timeZone: timeZone.optional() }).nullish(),
});

function parse<Output>(schema: z.ZodType<Output>, value: unknown): Output {
  const { success, data, error } = schema.safeParse(value);
  if (!success) throw errorForProgram(error.issues);
  return data;
}

function textOf({ content }: z.infer<typeof chatMessage>, index: number): string {
  if (!Array.isArray(content)) return content ?? "";
  const other = content.find(({ type }) => type !== "text" && type !== "refusal");
  if (other) throw invalid(`messages.${index}.content: An agent reads only text, and this holds ${other.type}.`);
  return content.map(({ text, refusal }) => text ?? refusal ?? "").join("\n");
}

/** The messages of the user and the assistant, alternating. Consecutive messages of one role are joined. */
function historyOf(messages: z.infer<typeof chatMessage>[]): HistoryMessage[] {
  const history: HistoryMessage[] = [];
  for (const [index, given] of messages.entries()) {
    const { role } = given;
    if (role !== "user" && role !== "assistant") continue;
    const [text, last] = [textOf(given, index).trim(), history.at(-1)];
    if (text && last?.role === role) last.text += `\n\n${text}`;
    else if (text) history.push({ role, text });
  }
  return history;
}

export function readCompletionRequest(json: JsonObject) {
  const given = parse(body, json);
  const history = historyOf(given.messages);
  const last = history.pop();
  if (last?.role !== "user") throw invalid("messages: The last message must be the user's, and hold some text.");
  return {
    /** The part that identifies a request. It is the same with and without streaming. */
    prompt: {
      agent: given.model,
      user: given.safety_identifier ?? given.user ?? undefined,
      history,
      input: parse(message, last.text),
    },
    timeZone: parse(timeZone, given.metadata?.timeZone),
    streams: Boolean(given.stream),
    streamsUsage: Boolean(given.stream_options?.include_usage),
  };
}

export type CompletionRequest = ReturnType<typeof readCompletionRequest>;
export type Prompt = CompletionRequest["prompt"];
