import { customAlphabet } from "nanoid";
import type { Command, Reading, Reply, RequestedCall, Thoughts } from "../core/events";
import { asText, isObject, type Json, parseJson, stringifyJson, tryParseJson } from "../core/json";
import { nestsDeeperThan } from "../core/json-depth";
import { LIMITS } from "../core/limits";
import { messageOf } from "../core/refusal";
import type { Snapshot } from "../core/snapshot";
import { BUILT_IN, effectOf, openSchemaOf, questionOf, withoutBound } from "../core/tool-rules";
import { problemWith, problemWithInput } from "../schema/validate";
import { builtInNamed } from "./offered-tools";
import { parseCommand } from "./parse-command";
import { nearestNames, toolNamed } from "./tool-lookup";

// Nine alphanumerics is the one shape of call id that every provider accepts.
const newCallId = customAlphabet("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", 9);

/** Decides what a reply asks for, and validates it. Nothing that a model writes makes this throw. */
export function readReply(snapshot: Snapshot, reply: Reply): Reading {
  if (reply.truncated) {
    const problem = "The reply was cut off at the output limit, so none of it was used. Reply more briefly.";
    return { thoughts: { reasoning: reply.reasoning }, calls: [], problem };
  }
  if (reply.malformed) {
    const problem = `The call could not be read, so it was not made: ${reply.malformed}`;
    return { thoughts: { reasoning: reply.reasoning }, calls: [], problem };
  }
  return snapshot.protocol === "native" ? readNative(snapshot, reply) : readCommand(snapshot, reply);
}

function readNative(snapshot: Snapshot, { text, reasoning, calls }: Reply): Reading {
  if (calls.length === 0) return finish(snapshot, { reasoning }, text);
  const thoughts = { text: text || undefined, reasoning };
  if (calls.length > LIMITS.callsPerReply) {
    const problem = `The reply holds ${calls.length} calls, so none was made. Send at most ${LIMITS.callsPerReply} at once.`;
    return { thoughts, calls: [], problem };
  }
  return {
    thoughts,
    calls: calls.map(({ name, arguments: written }) => {
      let body: Json;
      try {
        body = parseJson(written.trim() || "{}") ?? {};
      } catch (error) {
        return rejected({ name, body: written }, `The arguments are not valid JSON: ${messageOf(error)}.`);
      }
      return checkCall(snapshot, { name, body });
    }),
  };
}

function readCommand(snapshot: Snapshot, reply: Reply): Reading {
  const parsed = parseCommand(reply.text);
  const thoughts = { text: reply.reasoning, ...parsed.thoughts };
  if ("problem" in parsed) return { thoughts, calls: [], problem: parsed.problem };

  const { name, body } = parsed.command;
  const fields = isObject(body) ? body : {};
  if (name === BUILT_IN.finish) return finish(snapshot, thoughts, fields.answer ?? "");
  if (name !== BUILT_IN.askUser) return { thoughts, calls: [checkCall(snapshot, parsed.command)] };
  return typeof fields.question === "string" && fields.question.trim()
    ? { thoughts, calls: [], answer: fields.question }
    : { thoughts, calls: [], problem: `${BUILT_IN.askUser} needs a "question" in its body.` };
}

function finish({ outputSchema, protocol }: Snapshot, thoughts: Thoughts, answer: Json): Reading {
  const reading = { thoughts, calls: [] };
  const text = asText(answer);
  if (!text.trim()) {
    const problem =
      protocol === "native" ? "The reply was empty." : `${BUILT_IN.finish} needs an "answer" in its body.`;
    return { ...reading, problem };
  }
  if (!outputSchema) return { ...reading, answer: text };

  const written = tryParseJson(text.trim().replace(/^```\w*|```$/g, ""));
  const value = written === undefined ? text : written;
  if (nestsDeeperThan(value, LIMITS.jsonDepth)) return { ...reading, problem: "The answer nests too deeply." };
  const problem = problemWith(outputSchema, value, "the answer");
  if (!problem) return { ...reading, answer: stringifyJson(value) };
  // A string that was asked for may happen to read as JSON, such as a postcode.
  if (outputSchema.type === "string" && !problemWith(outputSchema, text, "the answer"))
    return { ...reading, answer: stringifyJson(text) };
  return { ...reading, problem: `The final answer must be JSON of the type Answer, but ${problem}.` };
}

const rejected = (command: Command, rejection: string): RequestedCall => ({
  id: newCallId(),
  command,
  effect: "read",
  rejection,
});

const invalid = (command: Command, problem: string) =>
  rejected(command, `Invalid input for ${command.name}: ${problem}.`);

function checkCall(snapshot: Snapshot, { name, body }: Command): RequestedCall {
  if (nestsDeeperThan(body, LIMITS.jsonDepth)) return invalid({ name, body: null }, "it nests too deeply");
  const builtIn = builtInNamed(snapshot, name);
  if (builtIn) {
    const problem = problemWithInput(builtIn.schema, body);
    const call = problem ? invalid({ name, body }, problem) : { id: newCallId(), command: { name, body } };
    return { ...call, effect: "read", builtIn: true };
  }
  const tool = toolNamed(snapshot, name);
  if (!tool) {
    const nearest = nearestNames(snapshot, name);
    const advice = nearest.length > 0 ? `The nearest names are: ${nearest.join(", ")}.` : "You have no tools.";
    return rejected({ name, body }, `There is no tool named ${name}. ${advice}`);
  }
  const command = { name: tool.name, body: tool.bindings && isObject(body) ? withoutBound(body, tool) : body };
  const problem = problemWithInput(openSchemaOf(tool), command.body);
  return problem
    ? invalid(command, problem)
    : { id: newCallId(), command, effect: effectOf(tool), question: questionOf(tool) };
}
