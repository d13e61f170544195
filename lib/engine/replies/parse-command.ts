import { messageOf } from "../../core/errors";
import { asText, isObject, type Json, type JsonObject, nestsDeeperThan } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import type { Command, Thoughts } from "../../core/run/events";
import { commandIn } from "./calls-in-text";
import { parseModelJson } from "./model-json";

export type ParsedCommand = { thoughts: Thoughts } & ({ command: Command } | { problem: string });

/** More than this in one reply is noise, and parsing it all could stall the server. */
const MAX_OBJECTS = 1000;

/** Where the object that opens at `start` closes, or the text's end if it never does. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let i = start; i < text.length; i++) {
    const character = text[i];
    if (quoted && character === "\\") i++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === "{") depth++;
    else if (!quoted && character === "}" && --depth === 0) return i + 1;
  }
  return text.length;
}

/** The outermost JSON objects in prose or code fences. Nested objects never count, even inside a broken object. */
function objectsIn(text: string): { objects: JsonObject[]; syntaxError?: string } {
  const objects: JsonObject[] = [];
  let syntaxError: string | undefined;
  const opening = /\{\s*(?:["']|\w+\s*:)/g;
  for (let count = 0, found = opening.exec(text); found; count++, found = opening.exec(text)) {
    if (count === MAX_OBJECTS) return { objects: [], syntaxError: `it holds over ${MAX_OBJECTS} separate objects` };
    opening.lastIndex = endOfObject(text, found.index);
    try {
      const object = parseModelJson(text.slice(found.index, opening.lastIndex)) as JsonObject;
      if (nestsDeeperThan(object, LIMITS.jsonDepth)) syntaxError ??= "it nests too deeply";
      else objects.push(object);
    } catch (error) {
      syntaxError ??= messageOf(error);
    }
  }
  return { objects, syntaxError };
}

function thoughtsOf(value: Json | undefined): Thoughts {
  if (!isObject(value)) return value ? { text: asText(value) } : {};
  const present = (["text", "reasoning", "plan", "criticism"] as const).filter((key) => value[key]);
  return Object.fromEntries(present.map((key) => [key, [value[key] ?? ""].flat().map(asText).join("\n")]));
}

export function parseCommand(text: string): ParsedCommand {
  const { objects, syntaxError } = objectsIn(text);
  const withCommand = objects.filter((object) => "command" in object);
  // A bare command beside a full reply is a quotation or an example.
  const full = withCommand.filter((object) => "thoughts" in object);
  const [reply, another] = full.length > 0 ? full : withCommand;
  const thoughts = thoughtsOf((reply ?? objects[0])?.thoughts);

  if (another) return { thoughts, problem: "The reply holds several commands. Send one, then wait for its result." };
  if (syntaxError && full.length === 0) return { thoughts, problem: `The reply is not valid JSON: ${syntaxError}.` };
  if (!reply) return { thoughts, problem: 'The reply has no JSON object with "command" at its top level.' };
  const { command } = reply;
  if (!isObject(command) || typeof command.name !== "string") {
    return { thoughts, problem: '"command" must be an object with a "name" and a "body".' };
  }
  const read = commandIn(command);
  const stray = Object.keys(command).find((key) => key !== "name");
  return read ? { thoughts, command: read } : { thoughts, problem: `The input belongs in "body", not in "${stray}".` };
}
