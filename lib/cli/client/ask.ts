import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { isConflict, ReinsError } from "../../core/errors";
import { isObject, type Json, type JsonObject, stringifyJson, tryParseJson } from "../../core/json/json";
import type { Decision } from "../../core/run/events";
import type { PendingApproval } from "../../core/run/run-state";
import { oneLine, printable } from "../../core/text/terminal-text";
import { propertiesOf } from "../../core/tools/tool-rules";
import { printStatus } from "../output";
import { inputsOf } from "./narrate";

/** Keys that arrive within this time were pressed before the request was shown, and are discarded. */
const TYPE_AHEAD_MS = 150;

type DecisionInput = Omit<Decision, "by">;

type Prompt = (label: string, typed?: string) => Promise<string>;

/** Shows every input in full, because the call runs with exactly what is approved. */
export function showApprovalRequest({ text, command, reason }: PendingApproval): void {
  const unknown = reason === "outcome-unknown" ? " It may have taken effect, and approving sends it again." : "";
  printStatus(`? ${oneLine(text)}${unknown}`, ["bold", "yellow"]);
  printStatus([`  ${oneLine(command.name)}`, ...inputsOf(command)].join("\n    "));
}

const isPlainText = (value: Json) => typeof value === "string" && /^\P{C}*$/u.test(value);

/** Plain text is edited as it is, and anything else as JSON. An empty line leaves the input out. */
async function editedValue(prompt: Prompt, input: string, schema?: Json, value?: Json): Promise<Json | undefined> {
  const type = (isObject(schema) && schema.type) || typeof value;
  const isText = [type].flat().includes("string") && (value === undefined || isPlainText(value));
  const shown = value === undefined ? "" : isText ? String(value) : printable(stringifyJson(value));
  const typed = await prompt(`    ${oneLine(input)}: `, shown);
  if (typed === shown) return value;
  if (typed.trim() === "") return undefined;
  const parsed = isText ? undefined : tryParseJson(typed);
  return parsed === undefined ? typed : parsed;
}

async function editedBody(prompt: Prompt, schema: JsonObject, body: JsonObject): Promise<JsonObject> {
  const properties = propertiesOf(schema);
  const edited: JsonObject = {};
  for (const input of Object.keys({ ...body, ...properties })) {
    const value = await editedValue(prompt, input, properties[input], body[input]);
    if (value !== undefined) edited[input] = value;
  }
  return edited;
}

async function promptForDecision(
  prompt: Prompt,
  request: PendingApproval,
  decide: (decision: DecisionInput) => Promise<unknown>,
) {
  const editable = request.reason === "confirm";
  let body = isObject(request.command.body) ? request.command.body : {};
  for (;;) {
    const choice = (await prompt(`  [a]pprove${editable ? ", [e]dit" : ""} or [d]eny? `)).trim().toLowerCase();
    if (/^(d|deny|n|no)$/.test(choice))
      return decide({ decision: "deny", note: (await prompt("  A note for the model, if any: ")).trim() || undefined });
    if (/^(e|edit)$/.test(choice) && editable) body = await editedBody(prompt, request.inputSchema, body);
    if (!/^(a|approve|y|yes)$/.test(choice)) continue;
    try {
      return await decide({ decision: "approve", body });
    } catch (error) {
      if (!(error instanceof ReinsError && error.code === "invalid_input")) throw error;
      printStatus(`  ${error.message}`, "red");
    }
  }
}

/**
 * Asks at the terminal until a decision is accepted, or until `obsolete` signals that none is needed any more. Resolves
 * to false if the person ends the input without deciding.
 */
export async function ask(
  request: PendingApproval,
  decide: (decision: DecisionInput) => Promise<unknown>,
  obsolete: AbortSignal,
) {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: "", historySize: 0 });
  const closed = new AbortController();
  terminal.on("close", () => closed.abort()).on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  const signal = AbortSignal.any([obsolete, closed.signal]);
  const prompt: Prompt = (label, typed = "") => {
    signal.throwIfAborted();
    const answer = terminal.question(label, { signal });
    terminal.write(typed);
    return answer;
  };
  try {
    await sleep(TYPE_AHEAD_MS, undefined, { signal });
    terminal.write(null, { ctrl: true, name: "u" });
    showApprovalRequest(request);
    await promptForDecision(prompt, request, decide);
    return true;
  } catch (error) {
    if (signal.aborted) return obsolete.aborted;
    // Someone else decided first. The run's next events will show that.
    if (isConflict(error)) return true;
    throw error;
  } finally {
    terminal.close();
  }
}
