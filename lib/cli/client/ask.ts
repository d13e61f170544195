import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { isConflict, ReinsError } from "../../core/errors";
import { isObject, type Json, type JsonObject, stringifyJson, tryParseJson } from "../../core/json/json";
import type { Decision } from "../../core/run/events";
import type { PendingApproval } from "../../core/run/run-state";
import { oneLine, printable } from "../../core/text/terminal-text";
import { propertiesOf } from "../../core/tools/tool-rules";
import { tell } from "../output";
import { inputsOf } from "./narrate";

/** Keys that were pressed before the question could be read arrive within this time, and are thrown away. */
const TYPE_AHEAD_MS = 150;

type Verdict = Omit<Decision, "by">;

type Prompt = (label: string, typed?: string) => Promise<string>;

/** Every input in full, since what is approved is what runs. */
export function showApprovalRequest({ text, command, reason }: PendingApproval): void {
  const unknown = reason === "outcome-unknown" ? " It may have taken effect, and approving sends it again." : "";
  tell(`? ${oneLine(text)}${unknown}`, ["bold", "yellow"]);
  tell([`  ${oneLine(command.name)}`, ...inputsOf(command)].join("\n    "));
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

async function converse(prompt: Prompt, question: PendingApproval, decide: (verdict: Verdict) => Promise<unknown>) {
  const editable = question.reason === "confirm";
  let body = isObject(question.command.body) ? question.command.body : {};
  for (;;) {
    const choice = (await prompt(`  [a]pprove${editable ? ", [e]dit" : ""} or [d]eny? `)).trim().toLowerCase();
    if (/^(d|deny|n|no)$/.test(choice))
      return decide({ decision: "deny", note: (await prompt("  A note for the model, if any: ")).trim() || undefined });
    if (/^(e|edit)$/.test(choice) && editable) body = await editedBody(prompt, question.inputSchema, body);
    if (!/^(a|approve|y|yes)$/.test(choice)) continue;
    try {
      return await decide({ decision: "approve", body });
    } catch (error) {
      if (!(error instanceof ReinsError && error.code === "invalid_input")) throw error;
      tell(`  ${error.message}`, "red");
    }
  }
}

/**
 * Asks at the terminal until a decision is accepted, or until `moot` says that none is needed any more.
 * Resolves to false if the person ends the input without deciding.
 */
export async function ask(
  question: PendingApproval,
  decide: (verdict: Verdict) => Promise<unknown>,
  moot: AbortSignal,
) {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: "", historySize: 0 });
  const closed = new AbortController();
  terminal.on("close", () => closed.abort()).on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  const signal = AbortSignal.any([moot, closed.signal]);
  const prompt: Prompt = (label, typed = "") => {
    signal.throwIfAborted();
    const answer = terminal.question(label, { signal });
    terminal.write(typed);
    return answer;
  };
  try {
    await sleep(TYPE_AHEAD_MS, undefined, { signal });
    terminal.write(null, { ctrl: true, name: "u" });
    showApprovalRequest(question);
    await converse(prompt, question, decide);
    return true;
  } catch (error) {
    if (signal.aborted) return moot.aborted;
    // Someone else decided first, which the run's events are about to tell.
    if (isConflict(error)) return true;
    throw error;
  } finally {
    terminal.close();
  }
}
