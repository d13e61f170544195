import { setTimeout as sleep } from "node:timers/promises";
import type { Model } from "../../../core/definitions/model";
import { messageOf } from "../../../core/errors";
import { stringifyJson } from "../../../core/json/json";
import type { ModelFailed, Reply, RequestSettings, Usage } from "../../../core/run/events";
import { REQUEST_VERSION } from "../../../core/run/model-request";
import type { Next } from "../../../core/run/next";
import { ownSteps, type RunState } from "../../../core/run/run-state";
import { costOf } from "../../../core/run/spending";
import { withDeadline } from "../../../platform/net/deadline";
import type { Stores } from "../../../store/stores";
import { clientFor } from "../../models/client";
import { ModelFailure, SCHEMA_REFUSED, SUMMARIES_REFUSED } from "../../models/failure";
import { contextWindowFor, pricesFor } from "../../models/price-list";
import { droppedToFit, type RequestSource, requestOf, sizeOf } from "../../prompt/request";
import { estimateTokens } from "../../prompt/tokens";
import { readReply } from "../../replies/read-reply";
import type { LiveRun } from "../live-run";
import type { RunSetup } from "../run-setup";
import { timeLeft } from "../time-limit";
import { stopwatch } from "./stopwatch";

/** After a request was too long for the model, the next one is cut to this fraction of its size. */
const SHRINK = 0.7;
/** Waits are up to this much longer, so that runs which failed together do not all retry together. */
const JITTER = 0.25;

/** Models whose provider refused reasoning summaries, each with the settings to use instead. An edit clears the entry. */
const unsummarised = new WeakMap<Model, Model>();

/** Makes one attempt at the next step and appends the reply or the failure. An interrupted attempt appends nothing. */
export async function askModel(
  { catalog, journal }: Stores,
  run: LiveRun,
  setup: RunSetup,
  { fallback, delayMs }: Extract<Next, { do: "ask-model" }>,
): Promise<void> {
  const { log, signal } = run;
  const { state } = log;
  const { snapshot } = setup;
  const elapsed = stopwatch();
  const { name, spec } = catalog.resolve("model", (fallback && snapshot.fallbackModel) || snapshot.model);
  const model = unsummarised.get(spec) ?? spec;
  const source = { ...setup, run: state };
  const window = await windowOf(model, state);
  const asked: RequestSettings = {
    model: { name, ...model, apiKey: undefined },
    requestVersion: REQUEST_VERSION,
    withoutSchema: schemaWasRefused(state, fallback) || undefined,
    fallback: fallback || undefined,
    dropped: window === undefined ? undefined : droppedToFit(source, window),
  };
  const onDelta = journal.replies.begin(log.id, state.steps.length, state.failures.length);

  const received = await withDeadline(timeLeft(state), signal, async (signal) => {
    if (delayMs > 0) await sleep(delayMs * (1 + JITTER * Math.random()), undefined, { signal });
    return (await clientFor(model)).ask(model, requestOf(source, asked), {
      signal,
      onDelta,
    });
  }).catch((error) =>
    error instanceof ModelFailure ? error : new ModelFailure("model_error", `No reply came: ${messageOf(error)}`),
  );
  journal.replies.end(log.id);
  if (signal.aborted) return;

  const ms = elapsed();
  if (received instanceof ModelFailure) {
    if (received.code === SUMMARIES_REFUSED) unsummarised.set(spec, { ...spec, reasoningSummaries: false });
    log.append({ type: "model-failed", ...asked, ms, ...failed(received, source, asked) });
    return;
  }
  const estimate = received.usage ? undefined : estimatedUsage(source, asked, received);
  const prices = await pricesFor(model, received.usage?.input);
  if (signal.aborted) return;
  log.append({
    type: "model-replied",
    ...asked,
    model: { ...asked.model, prices },
    ms,
    reply: received,
    // A provider reports no usage for a call that it could not read, and one such step must not make the cost unknown.
    cost: costOf(received.usage ?? (received.malformed ? estimate : undefined), { ...model, prices }),
    estimatedTokens: estimate && estimate.input + estimate.output,
    ...readReply(snapshot, received, state.steps),
  });
}

/** Once a model's provider has refused the reply's schema, the run does not send it there again. */
function schemaWasRefused(state: RunState, fallback: boolean): boolean {
  const failure = state.failures.at(-1);
  const last = failure ?? ownSteps(state).at(-1);
  if (!last || Boolean(last.fallback) !== fallback) return false;
  return Boolean(last.withoutSchema) || failure?.error.code === SCHEMA_REFUSED;
}

const estimatedUsage = (source: RequestSource, asked: RequestSettings, reply: Reply): Usage => ({
  input: sizeOf(requestOf(source, asked)),
  output: estimateTokens(stringifyJson(reply)),
});

/** The tokens that a request may take, leaving room for the reply. */
async function windowOf(model: Model, { window }: RunState): Promise<number | undefined> {
  const contextWindow = await contextWindowFor(model);
  if (!contextWindow) return window;
  const reserved = Math.min(model.maxOutputTokens ?? 4096, contextWindow / 4);
  return Math.min(contextWindow - reserved, window ?? Infinity);
}

function failed(
  { code, message, retryable, retryAfterMs }: ModelFailure,
  source: RequestSource,
  asked: RequestSettings,
): Pick<ModelFailed, "error" | "retryable" | "retryAfterMs" | "window"> {
  const error = { code, message };
  if (code !== "context_overflow") return { error, retryable, retryAfterMs };
  const size = sizeOf(requestOf(source, asked));
  const window = Math.floor(size * SHRINK);
  const canShrink = sizeOf(requestOf(source, { dropped: droppedToFit(source, window) })) < size;
  return { error, retryable: canShrink, retryAfterMs: 0, window };
}
