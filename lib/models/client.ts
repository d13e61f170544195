import type { Endpoint, Model } from "../core/definitions/model";
import type { Reply } from "../core/events";
import { DEFAULTS } from "../core/limits";
import { adaptRequest } from "./adapt-request";
import { ModelFailure, stalled } from "./failure";
import { asFailure } from "./provider-errors";
import { scrubKey } from "./scrub-key";
import type { Listener, ModelClient, WireFormat } from "./wire-format";

/** Keep-alive signals show that a server is there, not that it works, so they stretch the idle timeout only this far. */
const KEEP_ALIVE_FACTOR = 5;

export const clientOf = <Event>(format: WireFormat<Event>): ModelClient => ({
  bodyOf: (model, request) => format.bodyOf(model, adaptRequest(model, request).request),
  async ask(model, original, listener) {
    const { request, restore } = adaptRequest(model, original);
    return restore(await receive(format, model, format.bodyOf(model, request), listener).catch(failAs(model)));
  },
  modelIds: (endpoint, signal) => format.modelIds(endpoint, signal).catch(failAs(endpoint)),
});

async function receive<Event>(
  format: WireFormat<Event>,
  model: Model,
  body: object,
  { signal, onDelta }: Listener,
): Promise<Reply> {
  const accumulator = format.accumulator(onDelta);
  const stream = await format.stream(model, body, signal);
  const patienceMs = KEEP_ALIVE_FACTOR * (model.idleTimeoutMs ?? DEFAULTS.modelIdleTimeoutMs);
  const timer = setTimeout(() => stream.controller.abort(stalled(patienceMs)), patienceMs);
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

const failAs = (endpoint: Endpoint) => (error: unknown) => {
  const { code, message, retryable, retryAfterMs } = asFailure(error);
  // Cut only now, since half a key would not be recognised.
  throw new ModelFailure(code, scrubKey(endpoint, message).slice(0, 1500), retryable, retryAfterMs);
};
