import type { Model } from "../../core/definitions/model";
import { asksForSummaries, enforcesSchemas, isClaude, takesTemperature } from "../../core/definitions/model-features";
import { formatIdOf, PROVIDERS, type Provider, type ReplyDialect } from "../../core/definitions/providers";
import type { RequestVersion } from "../../core/run/events";

/** How to configure a model's thinking in the Messages format. Each Claude generation rejects the others' options. */
export type Thinking = {
  /** The model takes a token budget instead of an effort. */
  budgeted?: boolean;
  /** The model thinks without being asked, but shows its thinking only on request. */
  byDefault?: boolean;
  /** The value that turns thinking off. Undefined if it cannot be turned off. */
  off?: "disabled" | "between_tools";
  /** The model rejects a thinking block unless everything before the block is unchanged. */
  bound?: boolean;
};

const USUAL_THINKING: Thinking = { off: "disabled" };

/** As in `claude-opus-4-5-20251101`, `claude-3-7-sonnet` and `anthropic/claude-sonnet-4.5`. */
const CLAUDE_ID = /claude-(?:([a-z]+)-)?(\d+)(?:[-.](\d)(?!\d))?/i;

function thinkingOf(model: Model): Thinking {
  const [, family = "", major, minor = "0"] = CLAUDE_ID.exec(model.model) ?? [];
  // A deployment may have any name, and leaving out a block is safe with every generation.
  if (!major) return { ...USUAL_THINKING, bound: isClaude(model) };
  const generation = Number(`${major}.${minor}`);
  if (generation < 5) return { ...USUAL_THINKING, budgeted: generation < 4.6 };
  const thinking = { byDefault: true, bound: generation > 5 };
  if (family === "sonnet" && generation === 5.5) return { ...thinking, off: "between_tools" };
  return generation === 5 && ["opus", "sonnet"].includes(family) ? { ...thinking, off: "disabled" } : thinking;
}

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

/** Where request version 1 differs. To change what is sent, add a rule above and put its old value here. */
const version1 = (model: Model): Partial<Rules> => ({
  ...(model.provider === "ollama" && { schemaSubset: undefined }),
  takesTemperature: true,
  caching: model.provider === "anthropic" && formatIdOf(model) === "messages" ? "conversation" : undefined,
  replySchema: undefined,
  summaries: false,
  thinking: USUAL_THINKING,
});

/** Every step needs the rules. An edit gives the model a new object, so an entry is never stale. */
const known = new WeakMap<Model, Rules>();

/**
 * Past requests are rebuilt with these rules, so they must not depend on data that an update changes, such as prices.
 */
export function rulesOf(model: Model, version: RequestVersion): Rules {
  const rules = known.get(model) ?? currentRules(model);
  known.set(model, rules);
  return version === 1 ? { ...rules, ...version1(model) } : rules;
}
