import type { Model } from "../../core/definitions/model";
import { askOnce } from "../../engine/models/ask-once";
import type { Finding } from "./finding";

const INSTRUCTIONS = `You rewrite the description of a tool that an AI agent can call.
In two or three short sentences say what it returns or changes, when to call it, and what it does not do.
Keep the language that it is written in. Keep every fact, and add none that the definition does not show.
Reply with the new description alone.`;

/** Asks a model for a better description of the tool whose prompt entry is `definition`. */
export function improveDescription(model: Model, definition: string, findings: Finding[]): Promise<string> {
  const text = [definition, ...findings.map(({ title }) => `Problem: ${title}.`)].join("\n\n");
  return askOnce(model, INSTRUCTIONS, text);
}
