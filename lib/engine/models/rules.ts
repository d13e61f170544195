import type { Model } from "../../core/definitions/model";
import { asksForSummaries, enforcesSchemas, isClaude, takesTemperature } from "../../core/definitions/model-features";
import { formatIdOf, PROVIDERS, type Provider, type ReplyDialect } from "../../core/definitions/providers";
import type { RequestVersion } from "../../core/run/events";
import { type Thinking, thinkingOf, USUAL_THINKING } from "./claude";

/** How a request is written for one model: its provider's preset, and what depends on the model or its settings. */
export type Rules = Provider & {
  takesTemperature: boolean;
  /** What the provider is asked to cache. `shared` adds the system prompt and tools, for other conversations to read. */
  caching?: "conversation" | "shared";
  /** Left out where no schema is sent for the reply. */
  replySchema?: ReplyDialect;
  /** For the Responses format. */
  summaries: boolean;
  /** For the Messages format. */
  thinking: Thinking;
};

function currentRules(model: Model): Rules {
  const provider = PROVIDERS[model.provider];
  const isMessages = formatIdOf(model) === "messages";
  const dialect = isClaude(model) ? "closed" : (provider.replyDialect ?? "open");
  return {
    ...provider,
    plainPropertyNames: provider.plainPropertyNames ?? isMessages,
    takesTemperature: takesTemperature(model),
    // Anthropic's own Chat Completions has no cache.
    caching: isClaude(model) && (isMessages || model.provider === "openrouter") ? "shared" : undefined,
    replySchema: enforcesSchemas(model) ? dialect : undefined,
    summaries: asksForSummaries(model),
    thinking: thinkingOf(model),
  };
}

/** What version 1 did otherwise. A change to what is sent adds a rule above, and its old value here. */
const version1 = (model: Model): Partial<Rules> => ({
  ...(model.provider === "ollama" && { schemaSubset: undefined }),
  takesTemperature: true,
  caching: model.provider === "anthropic" && formatIdOf(model) === "messages" ? "conversation" : undefined,
  replySchema: undefined,
  summaries: false,
  thinking: USUAL_THINKING,
});

/** Past requests are rebuilt by these, so they depend on nothing that an update changes, such as the price list. */
export const rulesOf = (model: Model, version: RequestVersion): Rules => ({
  ...currentRules(model),
  ...(version === 1 && version1(model)),
});
