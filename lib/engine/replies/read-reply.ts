import { messageOf } from "../../core/errors";
import { asText, isObject, type Json, nestsDeeperThan, stringifyJson } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import type { Command, ParsedReply, Reply, RequestedCall, Thoughts } from "../../core/run/events";
import type { Step } from "../../core/run/run-state";
import type { Snapshot } from "../../core/run/snapshot";
import { BUILT_IN, effectOf } from "../../core/tools/tool-rules";
import { convertTo } from "../../platform/schema/convert";
import { problemWith } from "../../platform/schema/validate";
import { builtInNamed, toolNamed } from "../prompt/tools/offered-tools";
import { callsInText, hasCallMarkup } from "./calls-in-text";
import { checkCall, rejected } from "./check-call";
import { parseModelJson, tryParseModelJson, withoutFence } from "./model-json";
import { parseCommand } from "./parse-command";

const unusable = (thoughts: Thoughts, problem: string): ParsedReply => ({ thoughts, calls: [], problem });

const isToolOf = (snapshot: Snapshot) => (name: string) =>
  Boolean(toolNamed(snapshot, name) ?? builtInNamed(snapshot, name));

/**
 * Parses and validates a model's reply. It accepts deviations that are unambiguous, and never guesses. `steps` are the
 * run's earlier steps. Nothing that a model writes makes this throw.
 */
export function readReply(snapshot: Snapshot, reply: Reply, steps: Step[] = []): ParsedReply {
  const { reasoning, truncated, malformed } = reply;
  if (truncated)
    return unusable(
      { reasoning },
      "The reply was cut off at the output limit, so none of it was used. Reply more briefly.",
    );
  if (malformed) return unusable({ reasoning }, `The call could not be read, so it was not made: ${malformed}`);
  return snapshot.protocol === "native" ? readNative(snapshot, reply) : readCommand(snapshot, reply, steps);
}

function withCalls<Call>(thoughts: Thoughts, calls: Call[], check: (call: Call) => RequestedCall): ParsedReply {
  const most = LIMITS.callsPerReply;
  return calls.length > most
    ? unusable(thoughts, `The reply holds ${calls.length} calls, so none was made. Send at most ${most} at once.`)
    : { thoughts, calls: calls.map(check) };
}

function readNative(snapshot: Snapshot, { text, reasoning, calls }: Reply): ParsedReply {
  if (calls.length > 0) {
    return withCalls({ text: text || undefined, reasoning }, calls, ({ name, arguments: written }) => {
      let body: Json;
      try {
        body = parseModelJson(written.trim() || "{}") ?? {};
      } catch (error) {
        return rejected({ name, body: written }, `The arguments are not valid JSON: ${messageOf(error)}.`);
      }
      return checkCall(snapshot, { name, body }, written);
    });
  }

  const thoughts = { reasoning };
  const marked = hasCallMarkup(text);
  const isTool = isToolOf(snapshot);
  const written = marked || snapshot.tools.length > 0 ? callsInText(text, isTool) : undefined;
  // A typed answer may have the shape of a call.
  if (written && (marked || !snapshot.outputSchema || written.some(({ name }) => isTool(name)))) {
    const read = withCalls(thoughts, written, (command) => checkCall(snapshot, command, text));
    return { ...read, conversion: "The model wrote its call as text, which was read as the call." };
  }
  if (marked)
    return unusable(thoughts, "The reply holds no call that can be read. Call a tool, or answer in plain words.");
  return finish(snapshot, thoughts, text, text);
}

function readCommand(snapshot: Snapshot, { text, reasoning }: Reply, steps: Step[]): ParsedReply {
  const parsed = parseCommand(text);
  const thoughts = { reasoning, ...parsed.thoughts };
  // If the model wrote its own `reasoning`, the provider's reasoning goes into `text`.
  if (parsed.thoughts.reasoning) thoughts.text ??= reasoning;
  if ("command" in parsed) return interpretCommand(snapshot, thoughts, parsed.command, text);

  const isTool = isToolOf(snapshot);
  const [bare, another] = callsInText(text, (name) => name === BUILT_IN.finish || isTool(name)) ?? [];
  if (bare && !another)
    return {
      ...interpretCommand(snapshot, thoughts, bare, text),
      conversion: 'The reply was a call without "command" around it.',
    };

  const before = steps.at(-1);
  if (
    before?.problem &&
    [before.reply.text, text].every(isProse) &&
    !before.reply.truncated &&
    !hasFailedChange(snapshot, steps)
  ) {
    // Use the first reply, which was meant for the user. The second one responds to Reins's request for JSON.
    const read = finish(snapshot, thoughts, before.reply.text.trim(), text);
    const conversion = "The model twice wrote plain text in place of a command. The first was taken as its answer.";
    if (!read.problem) return { ...read, conversion };
  }
  return unusable(thoughts, parsed.problem);
}

const isProse = (text: string) => text.trim() !== "" && !text.includes("{") && !hasCallMarkup(text);

/** A model that ignores the reply format may also have ignored a failed change, and could claim that it succeeded. */
const hasFailedChange = (snapshot: Snapshot, steps: Step[]) =>
  steps.some(({ calls }) =>
    calls.some(({ command, result, builtIn }) => {
      const tool = toolNamed(snapshot, command.name);
      return result?.isError && !builtIn && (!tool || effectOf(tool) !== "read");
    }),
  );

function interpretCommand(snapshot: Snapshot, thoughts: Thoughts, command: Command, source: string): ParsedReply {
  const { name, body } = command;
  const { answer = "", question } = isObject(body) ? body : ({} as Record<string, Json>);
  if (name === BUILT_IN.finish) return finish(snapshot, thoughts, answer ?? "", source);
  if (name !== BUILT_IN.askUser) return { thoughts, calls: [checkCall(snapshot, command, source)] };
  if (typeof question !== "string" || !question.trim())
    return unusable(thoughts, `${BUILT_IN.askUser} needs a "question" in its body.`);
  return { thoughts, calls: [], answer: question, needsInput: snapshot.outputSchema && true };
}

function finish({ outputSchema, protocol }: Snapshot, thoughts: Thoughts, answer: Json, source: string): ParsedReply {
  const answered = (value: string) => ({ thoughts, calls: [], answer: value });
  const text = asText(answer);
  if (!text.trim())
    return unusable(
      thoughts,
      protocol === "native" ? "The reply was empty." : `${BUILT_IN.finish} needs an "answer" in its body.`,
    );
  if (!outputSchema) return answered(text);

  const written = tryParseModelJson(withoutFence(text));
  const value = written === undefined ? text : written;
  if (nestsDeeperThan(value, LIMITS.jsonDepth)) return unusable(thoughts, "The answer nests too deeply.");
  const problemOf = (candidate: Json) => problemWith(outputSchema, candidate, "the answer");
  if (!problemOf(value)) return answered(stringifyJson(value));
  // A string answer, such as a postcode, may happen to parse as JSON.
  if (outputSchema.type === "string" && !problemOf(text)) return answered(stringifyJson(text));

  const converted = convertTo(outputSchema, value, source);
  const problem = problemOf(converted);
  if (problem) return unusable(thoughts, `The final answer must be JSON of the type Answer, but ${problem}.`);
  return { ...answered(stringifyJson(converted)), conversion: "The answer was read as the types of its schema." };
}
