// What one model supports, from its own settings and its provider's preset. Pages load this file without zod.

import type { Model, PriceListEntry } from "./model";
import { formatIdOf, PROVIDERS } from "./providers";

export const contextWindowOf = (
  model: Pick<Model, "provider" | "contextWindow">,
  listed: PriceListEntry,
): number | undefined => model.contextWindow ?? PROVIDERS[model.provider].contextWindow ?? listed.contextWindow;

export const isClaude = ({ provider, model }: Model): boolean => provider === "anthropic" || /claude/i.test(model);

/** The version of Anthropic's API that Reins uses rejects any temperature. */
export const takesTemperature = (model: Model): boolean => !(isClaude(model) && formatIdOf(model) === "messages");

/**
 * A server that also offers a second wire format often does not enforce schemas in it. So the preset applies only to
 * the provider's own format and to Chat Completions.
 */
export function enforcesSchemas(model: Model): boolean {
  const preset = PROVIDERS[model.provider];
  const isUsual = [preset.format, "chat-completions"].includes(formatIdOf(model));
  return model.enforcesSchemas ?? (isUsual && Boolean(preset.enforcesSchemas));
}

const OPENAI_REASONING_MODEL = /^(o[3-9]|gpt-[5-9]|codex)(?!.*-chat)/i;

/** Whether to ask for reasoning summaries in the Responses format. A model that does not reason rejects the option. */
export function asksForSummaries({ provider, model, reasoningEffort, reasoningSummaries }: Model): boolean {
  const reasons = reasoningEffort ? reasoningEffort !== "none" : OPENAI_REASONING_MODEL.test(model);
  return reasoningSummaries ?? (reasons && PROVIDERS[provider].format === "responses");
}
