import type { Endpoint, Model } from "../../core/definitions/model";
import { type Format, formatIdOf } from "../../core/definitions/providers";
import { DEFAULTS } from "../../core/limits";
import type { Reply } from "../../core/run/events";
import { scrubber } from "../../platform/net/scrub";
import { adaptRequest } from "./adapt-request";
import { MalformedCall, ModelFailure, stalled } from "./failure";
import type { Listener, ModelClient, WireFormat } from "./formats/wire-format";
import { asFailure, retryWithoutOption } from "./provider-errors";

/** Each SDK loads when a model first needs it. */
const LOADERS: Record<Format, () => Promise<ModelClient>> = {
  "chat-completions": async () => clientOf((await import("./formats/chat-completions")).chatCompletions),
  responses: async () => clientOf((await import("./formats/responses")).responses),
  messages: async () => clientOf((await import("./formats/messages")).messages),
};

const loaded: Partial<Record<Format, Promise<ModelClient>>> = {};

export function clientFor(endpoint: Endpoint): Promise<ModelClient> {
  const format = formatIdOf(endpoint);
  loaded[format] ??= LOADERS[format]();
  return loaded[format];
}

/** Providers quote an API key in the error when they reject it. */
const scrubKey = ({ apiKey = "" }: Endpoint, text: string): string =>
  scrubber([{ value: apiKey, forms: [`Bearer ${apiKey}`] }])(text);

/** Keep-alives show only that a server is connected, so they extend the idle timeout by at most this factor. */
const KEEP_ALIVE_FACTOR = 5;

const clientOf = <Event, Body extends object>(format: WireFormat<Event, Body>): ModelClient => ({
  bodyOf(model, original) {
    const { request, rules } = adaptRequest(model, original);
    return format.bodyOf(model, request, rules);
  },
  async ask(model, original, listener) {
    const { request, rules, restore } = adaptRequest(model, original);
    try {
      return restore(await receive(format, model, format.bodyOf(model, request, rules), listener));
    } catch (error) {
      const failure = asFailure(error);
      if (failure instanceof MalformedCall)
        return { text: failure.written, calls: [], malformed: masked(model, failure).message };
      throw masked(
        model,
        retryWithoutOption(failure, { schema: Boolean(request.replySchema), summaries: rules.summaries }),
      );
    }
  },
  modelIds: (endpoint, signal) =>
    format.modelIds(endpoint, signal).catch((error) => Promise.reject(masked(endpoint, asFailure(error)))),
});

async function receive<Event, Body extends object>(
  format: WireFormat<Event, Body>,
  model: Model,
  body: Body,
  { signal, onDelta }: Listener,
): Promise<Reply> {
  const accumulator = format.accumulator(onDelta, body);
  const stream = await format.stream(model, body, signal);
  const timeoutMs = KEEP_ALIVE_FACTOR * (model.idleTimeoutMs ?? DEFAULTS.modelIdleTimeoutMs);
  const timer = setTimeout(() => stream.controller.abort(stalled(timeoutMs)), timeoutMs);
  try {
    for await (const event of stream) {
      timer.refresh();
      accumulator.add(event);
    }
  } finally {
    clearTimeout(timer);
  }
  // The SDKs end without throwing after an abort, or when the server closes early.
  stream.controller.signal.throwIfAborted();
  const reply = accumulator.reply();
  if (!reply) throw new ModelFailure("model_cut_off", "The reply ended before the model had finished.", true);
  return reply;
}

/** Masks the key before cutting the message, because half a key would not be recognized. */
const masked = (endpoint: Endpoint, { code, message, retryable, retryAfterMs }: ModelFailure) =>
  new ModelFailure(code, scrubKey(endpoint, message).slice(0, 1500), retryable, retryAfterMs);
