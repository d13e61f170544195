import type { ServerResponse } from "node:http";
import type { Context } from "../../api/operation";
import { statusOf } from "../../core/run/run-state";
import type { CurrentRun } from "../../engine/runner/runner";
import { sendEvents } from "../../platform/http/event-stream";
import { sendJson } from "../../platform/http/json-body";
import { newId } from "../../store/database";
import { forgetAttempt } from "./attempts";
import { openAiError, RunFailure } from "./errors";
import { remember } from "./memory";
import type { CompletionRequest, Prompt } from "./request";
import { StreamedText } from "./streamed-text";
import { awaitedBy, replyText, type Turn, turnFor } from "./turn";

function usageOf(run?: CurrentRun) {
  const { input = 0, output = 0, cached = 0 } = run?.state.usage ?? {};
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cached },
  };
}

const headOf = ({ agent }: Prompt, run?: CurrentRun) => ({
  id: `chatcmpl-${run?.id ?? newId()}`,
  created: Math.floor(Date.now() / 1000),
  model: agent,
});

/** Lets a program tell a run that waits from an answer without reading the text. */
const standingOf = (run?: CurrentRun) => run && { run: run.id, status: statusOf(run.state) };

/** Waits for the run, and gives what is left to send of the reply after its preface. */
async function conclude(
  context: Context,
  prompt: Prompt,
  { run: started, preface }: Turn,
  streamed = new StreamedText(),
) {
  if (!started) return { rest: "" };
  const run = await context.runner.waitUntilIdle(started.id);
  const text = await replyText(context, run);
  const { ended } = run.state;
  if (ended && ended.status !== "succeeded" && !awaitedBy(prompt)) throw new RunFailure(`${text} (Run ${run.id})`);
  const rest = streamed.finish(run.state, text);
  if (ended) await remember(context, prompt, preface + streamed.sent, run);
  return { rest, run };
}

async function* chunksOf(context: Context, { prompt, streamsUsage }: CompletionRequest, turn: Turn) {
  const { run: started, preface } = turn;
  const head = { ...headOf(prompt, started), object: "chat.completion.chunk", usage: streamsUsage ? null : undefined };
  const chunk = (delta: object, finish_reason: "stop" | null = null) => ({
    ...head,
    choices: [{ index: 0, delta, logprobs: null, finish_reason }],
  });
  yield chunk({ role: "assistant", content: preface });
  try {
    const streamed = new StreamedText();
    for await (const content of started ? streamed.follow(context, started) : []) yield chunk({ content });
    const { rest, run } = await conclude(context, prompt, turn, streamed);
    if (rest) yield chunk({ content: rest });
    yield { ...chunk({}, "stop"), reins: standingOf(run) };
    if (streamsUsage) yield { ...head, choices: [], usage: usageOf(run) };
  } catch (error) {
    yield openAiError(error).body;
  }
  yield "[DONE]";
}

async function completionOf(context: Context, prompt: Prompt, turn: Turn) {
  const { rest, run } = await conclude(context, prompt, turn);
  const message = { role: "assistant", content: turn.preface + rest, refusal: null };
  return {
    ...headOf(prompt, run),
    object: "chat.completion",
    choices: [{ index: 0, message, logprobs: null, finish_reason: "stop" }],
    usage: usageOf(run),
    reins: standingOf(run),
  };
}

export async function sendCompletion(context: Context, request: CompletionRequest, response: ServerResponse) {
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
