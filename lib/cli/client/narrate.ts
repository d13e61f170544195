import { isObject, stringifyJson } from "../../core/json/json";
import type { Command, RunEvent } from "../../core/run/events";
import type { RunState } from "../../core/run/run-state";
import { oneLine } from "../../core/text/terminal-text";
import { printStatus, type Tone } from "../output";

const LINE_LENGTH = 160;

function say(text: string, tone?: Tone): void {
  const line = oneLine(text.slice(0, 2 * LINE_LENGTH));
  printStatus(line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH).toWellFormed()}…` : line, tone);
}

export const inputsOf = ({ body }: Pick<Command, "body">): string[] =>
  Object.entries(isObject(body) ? body : {}).map(([input, value]) => `${oneLine(input)}: ${stringifyJson(value)}`);

/** Prints one line about an event, if it is of interest to a person. */
export function narrate(event: RunEvent, state: RunState): void {
  if (event.type === "model-failed") say(`✗ The model ${event.model.name} failed: ${event.error.message}`, "red");
  if (event.type === "model-replied") {
    const thought = event.thoughts.reasoning || event.thoughts.text;
    if (event.problem) say(`✗ The model's reply could not be used: ${event.problem}`, "red");
    else if (thought && event.answer === undefined) say(`· ${thought}`, "dim");
  }
  const call = "callId" in event && state.steps.at(-1)?.calls.find(({ id }) => id === event.callId);
  if (!call) return;
  const { name, body } = call.command;
  if (event.type === "call-started") {
    const inputs = inputsOf({ body: call.edited ?? body }).join(", ");
    say(`→ Calling ${name}${inputs && ` with ${inputs}`}`);
  }
  if (event.type === "decided") {
    const decision = event.decision === "deny" ? "denied" : event.body ? "edited and approved" : "approved";
    say(`! ${event.by} ${decision} ${call.asked?.command.name ?? name}`, "yellow");
  }
  if (event.type === "call-finished") {
    if (event.result.isError) say(`✗ ${name}: ${event.result.content}`, "red");
    else say(`✓ ${name} answered${event.ms === undefined ? "" : ` in ${Math.ceil(event.ms)} ms`}`, "green");
  }
}
