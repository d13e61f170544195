import { isObject, stringifyJson, tryParseJson } from "../../core/json/json";
import type { PastCall, Result, Started, Timed } from "../../core/run/events";
import type { Message } from "../../core/run/model-request";
import type { Call, RunState, Step } from "../../core/run/run-state";
import type { Snapshot } from "../../core/run/snapshot";
import { BUILT_IN } from "../../core/tools/tool-rules";
import { clockLine } from "./clock";
import { wireNameOf } from "./tools/names";

/** The settings that decide how history is written as messages. */
type Style = Pick<Snapshot, "protocol" | "promptVersion">;

/**
 * Without this reminder in each result, a small model repeats its call. The same words in the system prompt do not
 * work.
 */
const NEXT = {
  afterSuccess: `This call is done. Use ${BUILT_IN.finish} to tell the user what it says, or another command if you need more.`,
  afterError: `If this answers the user, use ${BUILT_IN.finish} to tell them what it says.`,
};

const user = (text: string): Message => ({ role: "user", text });

const asCommand = (name: string, body: unknown, thoughts = {}) => stringifyJson({ thoughts, command: { name, body } });

const resultOf = (call: Call): Result => call.result ?? { isError: true, content: "This call has no result yet." };

/** JSON content is embedded as it is: quoting it again would cost tokens and be harder to read. */
function commandResponse(name: string, { isError, content }: Result, { promptVersion }: Style): Message {
  const response = /^\s*[[{]/.test(content) && tryParseJson(content) ? content : JSON.stringify(content);
  const next = promptVersion === 1 ? "" : `,"next":"${isError ? NEXT.afterError : NEXT.afterSuccess}"`;
  const rest = `${isError ? ',"isError":true' : ""}${next}`;
  return user(`{"commandName":${JSON.stringify(name)},"commandResponse":${response}${rest}}`);
}

const originOf = ({ reply, model }: Step) => ({
  model,
  callIds: reply.calls.map(({ id }) => id),
  replay: reply.replay,
});

// An agent's protocol can change during a conversation, so each protocol must be able to show the other's steps.
const wasNative = ({ reply, calls, answer }: Step) =>
  answer === undefined ? reply.calls.length > 0 && calls.length > 0 : answer === reply.text;

function commandMessages(step: Step, style: Style): Message[] {
  const { reply, calls, answer, thoughts } = step;
  const results = calls.map((call) => commandResponse(call.command.name, resultOf(call), style));
  // A converted reply is shown in its correct form, because models copy their earlier replies.
  if (!wasNative(step) && !step.conversion)
    return [{ role: "assistant", text: reply.text, calls: [], origin: originOf(step) }, ...results];
  const commandMessage = (name: string, body: unknown): Message => ({
    role: "assistant",
    text: asCommand(name, body, thoughts),
    calls: [],
  });
  if (answer !== undefined) return [commandMessage(BUILT_IN.finish, { answer })];
  return calls.flatMap(({ command }, i) => [commandMessage(command.name, command.body), results[i] as Message]);
}

function nativeMessages(step: Step): Message[] {
  const calls = step.calls.map((call) => ({
    id: call.id,
    name: wireNameOf(call.command.name),
    // Providers refuse a history whose arguments are not a JSON object.
    arguments: isObject(call.command.body) ? stringifyJson(call.command.body) : "{}",
    result: resultOf(call),
  }));
  return [
    {
      role: "assistant",
      text: step.answer ?? step.thoughts.text ?? "",
      calls: calls.map(({ result: _, ...call }) => call),
      origin: originOf(step),
    },
    ...calls.map(({ id, name, result }): Message => ({ role: "tool", callId: id, name, ...result })),
  ];
}

function repairMessages(step: Step, style: Style): Message[] {
  const { reply, problem } = step;
  // Reasoning that was cut off has no valid signature.
  const origin = reply.truncated ? undefined : originOf(step);
  const advice =
    style.protocol === "command" ? ' Reply again with one JSON object that has "thoughts" and "command".' : "";
  return [
    { role: "assistant", text: reply.text.trim() || "(empty reply)", calls: [], origin },
    user(stringifyJson({ isError: true, error: `${problem}${advice}` })),
  ];
}

const cache = new WeakMap<Step, Style & { messages: Message[] }>();

/** One step as messages: the reply and its results. They are kept or dropped together. */
export function stepMessages(step: Step, style: Style): Message[] {
  const { protocol, promptVersion } = style;
  const cached = cache.get(step);
  if (cached?.protocol === protocol && cached.promptVersion === promptVersion) return cached.messages;
  const toMessages =
    step.problem !== undefined ? repairMessages : protocol === "command" ? commandMessages : nativeMessages;
  const messages = toMessages(step, style);
  cache.set(step, { protocol, promptVersion, messages });
  return messages;
}

export type Opening = Pick<Timed<Started>, "input" | "at" | "toldAt" | "timeZone" | "history">;

const openings = new WeakMap<Opening, string>();

/** The time goes here, and not in the system prompt, so that the prompt stays the same from run to run. */
export function openingText(started: Opening): string {
  const text =
    openings.get(started) ?? `${started.input}\n\n${clockLine(started.toldAt ?? started.at, started.timeZone)}`;
  openings.set(started, text);
  return text;
}

/** An answer that has no step of its own, written as the model would have written it. */
const answerMessage = (answer: string, style: Style): Message => ({
  role: "assistant",
  text: style.protocol === "command" ? asCommand(BUILT_IN.finish, { answer }) : answer,
  calls: [],
});

/** The messages for a call that has no step of its own, and for its result. */
function pastCallMessages({ tool, with: body, result }: PastCall, id: string, style: Style): Message[] {
  if (style.protocol === "command")
    return [{ role: "assistant", text: asCommand(tool, body), calls: [] }, commandResponse(tool, result, style)];
  const name = wireNameOf(tool);
  return [
    { role: "assistant", text: "", calls: [{ id, name, arguments: stringifyJson(body) }] },
    { role: "tool", callId: id, name, ...result },
  ];
}

/** The history that a caller supplied, as exchanges that each begin with the user, as some providers demand. */
export function suppliedExchanges({ history = [] }: Opening, style: Style): Message[][] {
  const exchanges = history[0]?.role === "assistant" ? [[user("[The conversation begins.]")]] : [];
  for (const [turn, { role, calls = [], text }] of history.entries()) {
    // These ids have the same format as Reins's call ids, and stay the same from step to step.
    const made = calls.flatMap((call, i) => pastCallMessages(call, `${turn}c${i}`.padStart(9, "0"), style));
    if (role === "user") exchanges.push([user(text)]);
    else exchanges.at(-1)?.push(...made, answerMessage(text, style));
  }
  return exchanges;
}

/** A run that ended with no answer still needs an assistant message between two user messages. */
export const apologyFor = ({ ended }: RunState): string =>
  ended?.status === "cancelled" ? "I was stopped before I finished." : "I could not finish that.";

/** An earlier run of the conversation. */
export function runMessages(run: RunState, style: Style): Message[] {
  const messages = [user(openingText(run.started)), ...run.steps.flatMap((step) => stepMessages(step, style))];
  return messages.at(-1)?.role === "assistant" ? messages : [...messages, answerMessage(apologyFor(run), style)];
}

/**
 * Replaces a run that the model refused. A provider keeps refusing while the refused content is in the history, so only
 * the run's changes are mentioned.
 */
export function refusedMessages({ steps }: RunState, style: Style): Message[] {
  const changes = steps.flatMap(({ calls }) => calls).filter(({ effect, ms }) => effect !== "read" && ms !== undefined);
  const names = [...new Set(changes.map(({ command }) => command.name))];
  const warning = names.length > 0 ? ` Before that I had called ${names.join(", ")}, which may have taken effect.` : "";
  return [user("[A message was removed here.]"), answerMessage(`I declined to go on with that.${warning}`, style)];
}
