import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "../../../core/json/json";
import { LIMITS } from "../../../core/limits";
import { BUILT_IN } from "../../../core/tools/tool-rules";
import { estimateTokens } from "../../../engine/prompt/tokens";
import { identifierOf, wireNameOf } from "../../../engine/prompt/tools/names";
import { searchTools } from "../../../engine/prompt/tools/tool-search";
import { sendEvents } from "../../../platform/http/event-stream";
import { readJson } from "../../../platform/http/json-body";
import type { Catalog } from "../../../store/definitions/catalog";
import { allTools } from "../../../store/definitions/references";
import { anyAgent } from "./any-agent";
import { booking } from "./booking";
import { support } from "./support";
import { type ChatMessage, type Reply, turnOf } from "./turn";

type ChatRequest = { messages: ChatMessage[]; tools?: { function: { name: string } }[] };

/** Slow enough that a person sees the steps arrive. */
const PACE = { characters: 24, ms: 12 };

const RULES = [
  {
    requiredTools: ["SearchUsers", "GetUserSchedule", "ListMeetingRooms", "CreateCalendarEvent"],
    about: /book|meet|schedule|calendar|\b(free|busy)\b/i,
    reply: booking,
  },
  {
    requiredTools: ["get_order_status", "get_customer_balance", "get_shipping_quote", "refund_order"],
    about: /order|refund|balance|owe|ship|\w-\d/i,
    reply: support,
  },
];

function replyTo(catalog: Catalog, { messages, tools = [] }: ChatRequest): Reply {
  const turn = turnOf(messages);
  const definitions = [messages[0]?.content, ...turn.results.map(({ text }) => text)].join("\n");
  const names = new Set([
    ...tools.map((tool) => tool.function.name),
    ...[...definitions.matchAll(/^type (\S+) =/gm)].map(([, name]) => name),
  ]);
  // The request names the tools. Their schemas come from the catalog, to avoid parsing the prompt's TypeScript.
  const available = allTools(catalog).filter(
    ({ name }) => names.has(identifierOf(name)) || names.has(wireNameOf(name)),
  );
  const rule = RULES.find(({ requiredTools }) => requiredTools.every((name) => names.has(name)));
  // If no rule matches the message, a tool is picked by its description, so that editing a description has an effect.
  if (rule && (rule.about.test(turn.message) || searchTools(available, turn.message).length === 0))
    return rule.reply(turn);
  return anyAgent(turn, available, names.has(BUILT_IN.searchTools));
}

function asCommand({ why, ...reply }: Reply): string {
  const ending = "answer" in reply ? BUILT_IN.finish : BUILT_IN.askUser;
  return stringifyJson({
    thoughts: { plan: why },
    command: "call" in reply ? reply.call : { name: ending, body: reply },
  });
}

async function* chunksOf(request: ChatRequest, reply: Reply): AsyncGenerator<unknown> {
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason }],
  });
  const native = !request.messages[0]?.content?.includes(`type ${BUILT_IN.finish} =`);
  const said = "answer" in reply ? reply.answer : "question" in reply ? reply.question : reply.why;
  const text = native ? said : asCommand(reply);
  const characters = [...text];
  for (let at = 0; at < characters.length; at += PACE.characters) {
    yield chunk({ content: characters.slice(at, at + PACE.characters).join("") });
    await sleep(PACE.ms);
  }
  const call =
    native && "call" in reply
      ? { name: wireNameOf(reply.call.name), arguments: stringifyJson(reply.call.body) }
      : undefined;
  if (call) yield chunk({ tool_calls: [{ index: 0, id: randomUUID(), type: "function", function: call }] });
  const usage = {
    prompt_tokens: estimateTokens(stringifyJson(request)),
    completion_tokens: estimateTokens(text + (call?.arguments ?? "")),
  };
  yield { ...chunk({}, call ? "tool_calls" : "stop"), usage };
  yield "[DONE]";
}

/** Answers as a streaming Chat Completions server would. */
export async function completeChat(
  catalog: Catalog,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const body = (await readJson(request, LIMITS.importBytes)) as ChatRequest;
  await sendEvents(response, chunksOf(body, replyTo(catalog, body)));
}
