import { stringifyJson } from "../../core/json/json";
import type { RequestSettings, RequestVersion } from "../../core/run/events";
import { type Message, type ModelRequest, type OfferedTool, REQUEST_VERSION } from "../../core/run/model-request";
import type { RunState, Step } from "../../core/run/run-state";
import type { Snapshot } from "../../core/run/snapshot";
import { replySchemaOf } from "./reply-schema";
import { estimateTokens } from "./tokens";
import type { Describable } from "./tools/describe";
import { wireNameOf } from "./tools/names";
import { offeredTools } from "./tools/offered-tools";
import { type Opening, openingText, refusedMessages, runMessages, stepMessages, suppliedExchanges } from "./transcript";

/** Everything that a request is built from. The runner and the viewer use the same code, so requests are not stored. */
export type RequestSource = { snapshot: Snapshot; earlier: RunState[]; run: { started: Opening; steps: Step[] } };

const SHORTEST_USEFUL_RESULT = 500;

export function asNativeTool({ name, description, schema }: Describable): OfferedTool {
  const wireName = wireNameOf(name);
  return {
    name: wireName,
    description: wireName === name ? description : `${name}: ${description}`,
    parameters: schema,
  };
}

const callsOf = ({ earlier, run }: RequestSource) =>
  [...earlier, run].flatMap(({ steps }) => steps.flatMap(({ calls }) => calls));

function withResultsCut(step: Step, length: number): Step {
  const shortened = (content: string) =>
    content.length > length ? `${content.slice(0, length).toWellFormed()}\n[Cut to fit your context window.]` : content;
  const calls = step.calls.map(({ result, ...call }) => ({
    ...call,
    result: result && { ...result, content: shortened(result.content) },
  }));
  return { ...step, calls };
}

/** The conversation before this run, oldest first, in groups of messages that are kept or dropped together. */
const earlierExchanges = (
  { snapshot, earlier, run }: RequestSource,
  version: RequestVersion = REQUEST_VERSION,
): Message[][] => [
  ...earlier.flatMap((state) => [
    ...suppliedExchanges(state.started, snapshot),
    (version > 1 && state.ended?.error?.code === "model_refused" ? refusedMessages : runMessages)(state, snapshot),
  ]),
  ...suppliedExchanges(run.started, snapshot),
];

/** Builds a request. Given the settings that a step recorded, it rebuilds exactly the request that was sent. */
export function requestOf(source: RequestSource, settings: Partial<RequestSettings> = {}): ModelRequest {
  const { snapshot, run } = source;
  const { runs = 0, steps = 0, resultLength } = settings.dropped ?? {};
  const kept = run.steps.slice(steps).map((step) => (resultLength ? withResultsCut(step, resultLength) : step));
  const offered = offeredTools(snapshot, callsOf(source));
  const note =
    runs + steps > 0 ? "\n[The oldest part of this conversation was left out to fit your context window.]" : "";
  return {
    version: settings.requestVersion ?? REQUEST_VERSION,
    system: snapshot.system,
    tools: snapshot.protocol === "native" ? offered.map(asNativeTool) : [],
    replySchema: settings.withoutSchema ? undefined : replySchemaOf(snapshot, offered),
    messages: [
      ...earlierExchanges(source, settings.requestVersion).slice(runs).flat(),
      { role: "user", text: openingText(run.started) + note },
      ...kept.flatMap((step) => stepMessages(step, snapshot)),
    ],
  };
}

// Cached, because each step measures the whole history, and its messages are the same objects every time.
const sizes = new WeakMap<Message, number>();

function sizeOfMessage(message: Message): number {
  const size =
    sizes.get(message) ??
    estimateTokens(
      stringifyJson(message.role === "assistant" ? { ...message, origin: message.origin?.replay } : message),
    );
  sizes.set(message, size);
  return size;
}

const sizeOfMessages = (messages: Message[]) => messages.reduce((sum, message) => sum + sizeOfMessage(message), 0);

export const sizeOf = ({ system, tools, messages }: ModelRequest): number =>
  estimateTokens(system + stringifyJson(tools)) + sizeOfMessages(messages);

/** How much to leave out, oldest first, to fit a window. The user's message and the latest step always stay. */
export function droppedToFit(source: RequestSource, window: number): RequestSettings["dropped"] {
  const { snapshot, run } = source;
  const earlier = earlierExchanges(source);
  const droppable = [...earlier, ...run.steps.slice(0, -1).map((step) => stepMessages(step, snapshot))];
  let excess = sizeOf(requestOf(source)) - window;
  let count = 0;
  for (const messages of droppable) {
    if (excess <= 0) break;
    excess -= sizeOfMessages(messages);
    count++;
  }
  const runs = Math.min(count, earlier.length);
  const dropped = { runs, steps: count - runs };
  const resultLength = excess > 0 ? resultLengthToFit(source, dropped, window) : undefined;
  return count > 0 || resultLength ? { ...dropped, resultLength } : undefined;
}

/** Undefined if even short results would not fit. The provider then decides whether the request is too long. */
function resultLengthToFit(source: RequestSource, dropped: { runs: number; steps: number }, window: number) {
  const calls = source.run.steps.at(-1)?.calls ?? [];
  let resultLength = Math.max(0, ...calls.map(({ result }) => result?.content.length ?? 0));
  while (resultLength * 0.8 >= SHORTEST_USEFUL_RESULT) {
    resultLength = Math.floor(resultLength * 0.8);
    if (sizeOf(requestOf(source, { dropped: { ...dropped, resultLength } })) <= window) return resultLength;
  }
  return undefined;
}
