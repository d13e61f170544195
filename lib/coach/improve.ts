import type { Model } from "../core/definitions/model";
import { messageOf, Refusal } from "../core/refusal";
import { formatOf } from "../models/formats";
import { scrubKey } from "../models/scrub-key";
import type { Finding } from "./finding";

const TIMEOUT_MS = 120_000;

const INSTRUCTIONS = `You rewrite the description of a tool that an AI agent can call.
In two or three short sentences say what it returns or changes, when to call it, and what it does not do.
Keep the language that it is written in. Keep every fact, and add none that the definition does not show.
Reply with the new description alone.`;

/** Asks a model for a better description of the tool whose prompt entry is `definition`. */
export async function improveDescription(model: Model, definition: string, findings: Finding[]): Promise<string> {
  const text = [definition, ...findings.map(({ title }) => `Problem: ${title}.`)].join("\n\n");
  const format = await formatOf(model);
  const reply = await format
    .ask(
      model,
      { system: INSTRUCTIONS, messages: [{ role: "user", text }], tools: [] },
      { signal: AbortSignal.timeout(TIMEOUT_MS), onDelta() {} },
    )
    .catch((error) => Promise.reject(new Refusal("upstream_failed", scrubKey(model, messageOf(error)))));
  const description = reply.text.trim();
  if (!description || reply.truncated)
    throw new Refusal("upstream_failed", "The model gave no complete description. Try again.");
  return description;
}
