import { customAlphabet } from "nanoid";
import { isObject, type Json, type JsonObject, nestsDeeperThan, sameJson } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import { confirmTextOf } from "../../core/run/approvals";
import type { Command, RequestedCall } from "../../core/run/events";
import type { Snapshot } from "../../core/run/snapshot";
import { effectOf, hasRule, openSchemaOf, withoutBound } from "../../core/tools/tool-rules";
import { convertTo } from "../../platform/schema/convert";
import { problemWithInput } from "../../platform/schema/validate";
import { builtInNamed, nearestNames, toolNamed } from "../prompt/tools/offered-tools";

// Nine alphanumerics is the one shape of call id that every provider accepts.
const newCallId = customAlphabet("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", 9);

export const rejected = (command: Command, rejection: string): RequestedCall => ({
  id: newCallId(),
  command,
  effect: "read",
  rejection,
});

/** Validates an input, and converts its types only if it is invalid as written. */
function validated(name: string, schema: JsonObject, written: Json, source: string, clean = (body: Json) => body) {
  const given = clean(written);
  if (!problemWithInput(schema, given)) return { id: newCallId(), command: { name, body: given } };
  const body = clean(convertTo(schema, given, source));
  const problem = problemWithInput(schema, body);
  return {
    id: newCallId(),
    command: { name, body },
    written: sameJson(body, given) ? undefined : given,
    rejection: problem && `Invalid input for ${name}: ${problem}.`,
  };
}

/**
 * Finds a command's tool, validates the input, and records whether the call needs confirmation. `source` is the text
 * that the command was parsed from.
 */
export function checkCall(snapshot: Snapshot, { name, body }: Command, source = ""): RequestedCall {
  if (nestsDeeperThan(body, LIMITS.jsonDepth))
    return rejected({ name, body: null }, `Invalid input for ${name}: it nests too deeply.`);
  const builtIn = builtInNamed(snapshot, name);
  if (builtIn) return { ...validated(name, builtIn.schema, body, source), effect: "read", builtIn: true };

  const tool = toolNamed(snapshot, name);
  if (!tool) {
    const nearest = nearestNames(snapshot, name);
    const advice = nearest.length > 0 ? `The nearest names are: ${nearest.join(", ")}.` : "You have no tools.";
    return rejected({ name, body }, `There is no tool named ${name}. ${advice}`);
  }
  const unbound = (input: Json) => (tool.bindings && isObject(input) ? withoutBound(input, tool) : input);
  const call = { ...validated(tool.name, openSchemaOf(tool), body, source, unbound), toolId: tool.id };
  return call.rejection
    ? { ...call, effect: "read" }
    : { ...call, effect: effectOf(tool), question: confirmTextOf(tool), hasRule: hasRule(tool) || undefined };
}
