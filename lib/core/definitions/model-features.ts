// What one model supports, from its own settings and its provider's preset. Pages load this file without zod.

import type { Listed, Model } from "./model";
import { formatIdOf, PROVIDERS } from "./providers";

export const contextWindowOf = (model: Pick<Model, "provider" | "contextWindow">, listed: Listed): number | undefined =>
  model.contextWindow ?? PROVIDERS[model.provider].contextWindow ?? listed.contextWindow;

export const isClaude = ({ provider, model }: Model): boolean => provider === "anthropic" || /claude/i.test(model);

/** The version of Anthropic's API that Reins speaks refuses any temperature. */
export const takesTemperature = (model: Model): boolean => !(isClaude(model) && formatIdOf(model) === "messages");

/** Servers that imitate a second format often leave schemas out of it, so the preset speaks only for its usual ones. */
export function enforcesSchemas(model: Model): boolean {
  const preset = PROVIDERS[model.provider];
  const isUsual = [preset.format, "chat-completions"].includes(formatIdOf(model));
  return model.enforcesSchemas ?? (isUsual && Boolean(preset.enforcesSchemas));
}

const OPENAI_REASONING_MODEL = /^(o[3-9]|gpt-[5-9]|codex)(?!.*-chat)/i;

/** Whether the Responses format is asked to summarise reasoning. A model that does not reason refuses that. */
export function asksForSummaries({ provider, model, reasoningEffort, reasoningSummaries }: Model): boolean {
  const reasons = reasoningEffort ? reasoningEffort !== "none" : OPENAI_REASONING_MODEL.test(model);
  return reasoningSummaries ?? (reasons && PROVIDERS[provider].format === "responses");
}
