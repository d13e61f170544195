import type { ServerResponse } from "node:http";
import type { RequestContext } from "../../access/request-context";
import { statusOf } from "../../core/run/run-state";
import type { CurrentRun } from "../../engine/runner/runner";
import { sendEvents } from "../../platform/http/event-stream";
import { sendJson } from "../../platform/http/json-body";
import { newId } from "../../store/database";
import { forgetAttempt } from "./client-retries";
import { openAiError, RunFailedError } from "./errors";
import { recordHistory } from "./known-histories";
import type { CompletionRequest, Prompt } from "./request";
import { StreamedText } from "./streamed-text";
import { awaitedRunId, completionTextOf, type Turn, turnFor } from "./turn";

function usageOf(run?: CurrentRun) {
  const { input = 0, output = 0, cached = 0 } = run?.state.usage ?? {};
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cached },
  };
}

const commonFieldsOf = ({ agent }: Prompt, run?: CurrentRun) => ({
  id: `chatcmpl-${run?.id ?? newId()}`,
  created: Math.floor(Date.now() / 1000),
  model: agent,
});

/** With this, a program can tell a waiting run from a finished one without parsing the text. */
const runStatusOf = (run?: CurrentRun) => run && { run: run.id, status: statusOf(run.state) };

/** Waits until the run is idle, and returns the text after the preface that has not been streamed yet. */
async function finishTurn(
  context: RequestContext,
  prompt: Prompt,
  { run: started, preface }: Turn,
  streamed = new StreamedText(),
) {
  if (!started) return { unsent: "" };
  const run = await context.runner.waitUntilIdle(started.id);
  const text = await completionTextOf(context, run);
  const { ended } = run.state;
  if (ended && ended.status !== "succeeded" && !awaitedRunId(prompt))
    throw new RunFailedError(`${text} (Run ${run.id})`);
  const unsent = streamed.finish(run.state, text);
  if (ended) await recordHistory(context, prompt, preface + streamed.sent, run);
  return { unsent, run };
}

async function* chunksOf(context: RequestContext, { prompt, streamsUsage }: CompletionRequest, turn: Turn) {
  const { run: started, preface } = turn;
  const common = {
    ...commonFieldsOf(prompt, started),
    object: "chat.completion.chunk",
    usage: streamsUsage ? null : undefined,
  };
  const chunk = (delta: object, finish_reason: "stop" | null = null) => ({
    ...common,
    choices: [{ index: 0, delta, logprobs: null, finish_reason }],
  });
  yield chunk({ role: "assistant", content: preface });
  try {
    const streamed = new StreamedText();
    for await (const content of started ? streamed.follow(context, started) : []) yield chunk({ content });
    const { unsent, run } = await finishTurn(context, prompt, turn, streamed);
    if (unsent) yield chunk({ content: unsent });
    yield { ...chunk({}, "stop"), reins: runStatusOf(run) };
    if (streamsUsage) yield { ...common, choices: [], usage: usageOf(run) };
  } catch (error) {
    yield openAiError(error).body;
  }
  yield "[DONE]";
}

async function completionOf(context: RequestContext, prompt: Prompt, turn: Turn) {
  const { unsent, run } = await finishTurn(context, prompt, turn);
  const message = { role: "assistant", content: turn.preface + unsent, refusal: null };
  return {
    ...commonFieldsOf(prompt, run),
    object: "chat.completion",
    choices: [{ index: 0, message, logprobs: null, finish_reason: "stop" }],
    usage: usageOf(run),
    reins: runStatusOf(run),
  };
}

export async function sendCompletion(context: RequestContext, request: CompletionRequest, response: ServerResponse) {
  const { prompt } = request;
  const turn = await turnFor(context, request);
  const { run } = turn;
  if (run) response.setHeader("x-request-id", run.id);
  try {
    if (request.streams) await sendEvents(response, chunksOf(context, request, turn));
    else await completionOf(context, prompt, turn).then((completion) => sendJson(response, completion));
  } finally {
    if (run && !response.destroyed) await forgetAttempt(context, prompt, run.id);
  }
}
