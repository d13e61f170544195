import type { Attributes } from "@opentelemetry/api";
import { type Json, stringifyJson } from "../../core/json/json";
import type { Step } from "../../core/run/run-state";
import type { Commit } from "../../store/runs/commit";
import type { Activity } from "./activities";
import { finishReasonOf } from "./spans";

/** Collectors refuse a batch that is too large, and every span in it is then lost. */
const MAX_TEXT_LENGTH = 20_000;

export const clipped = (text: string): string =>
  text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH).toWellFormed()}…` : text;

const clippedJson = (value: Json): Json => {
  const text = stringifyJson(value);
  return text.length > MAX_TEXT_LENGTH ? clipped(text) : value;
};

const partsOf = (text: string | undefined, type = "text") => (text ? [{ type, content: clipped(text) }] : []);

const fromUser = (text: string) => stringifyJson([{ role: "user", parts: partsOf(text) }]);

const fromModel = (parts: object[], reason: string) =>
  stringifyJson([{ role: "assistant", parts, finish_reason: reason }]);

function answersTo({ problem, calls }: Step): string {
  if (problem) return fromUser(problem);
  const parts = calls.map(({ id, result }) => ({
    type: "tool_call_response",
    id,
    response: clipped(result?.content ?? ""),
  }));
  return stringifyJson([{ role: "tool", parts }]);
}

/**
 * The messages, inputs and results for a span. A chat span's input holds only what is new since the previous step, so a
 * trace grows linearly.
 */
export function contentOf({ state: { started, ended } }: Commit, activity: Activity): Attributes {
  if (activity.kind === "run") {
    return {
      "gen_ai.input.messages": fromUser(started.input),
      "gen_ai.output.messages": ended?.output && fromModel(partsOf(ended.output), "stop"),
    };
  }
  if (activity.kind === "call") {
    const { edited, command, result } = activity.call;
    return {
      "gen_ai.tool.call.arguments": stringifyJson(clippedJson(edited ?? command.body)),
      "gen_ai.tool.call.result": result && clipped(result.content),
    };
  }
  const { attempt, previous } = activity;
  if (attempt.type === "model-failed") return {};
  const parts = [
    ...partsOf(attempt.thoughts.reasoning, "reasoning"),
    ...partsOf(attempt.problem ? attempt.reply.text : (attempt.answer ?? attempt.thoughts.text)),
    ...attempt.calls.map(({ id, command: { name, body } }) => ({
      type: "tool_call",
      id,
      name,
      arguments: clippedJson(body),
    })),
  ];
  return {
    "gen_ai.input.messages": previous ? answersTo(previous) : fromUser(started.input),
    "gen_ai.output.messages": fromModel(parts, finishReasonOf(activity)),
  };
}
