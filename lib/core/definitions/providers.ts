export const FORMATS = {
  "chat-completions": "Chat Completions",
  responses: "Responses",
  messages: "Messages",
} as const;

export type Format = keyof typeof FORMATS;

export const FORMAT_IDS = Object.keys(FORMATS) as Format[];

export const REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/**
 * The schemas that a server can hold a reply to. `open` takes any. `closed` takes only objects that list their properties,
 * and no recursion. `strict` takes only such objects too, and nothing optional.
 */
export type ReplyDialect = "open" | "closed" | "strict";

export type Provider = {
  label: string;
  format: Format;
  /** Empty where every installation has its own. */
  baseUrl: string;
  needsKey: boolean;
  /** What a person must know to set it up. */
  hint?: string;
  /** Where the key goes, if not where the format puts it. */
  keyHeader?: string;
  /** Assumed until the model's settings give one, for a server that drops history without saying so. */
  contextWindow?: number;
  /** What writing to its prompt cache costs, as a multiple of the input price. */
  cacheWriteFactor?: number;
  /** The part of JSON Schema that it takes, where that is not all of it. */
  schemaSubset?: "openapi" | "grammar" | "ollama";
  /** It holds its models' replies to a schema. Where only some can be held, the test of a model finds out. */
  enforcesSchemas?: boolean;
  /** Left out, `open`. */
  replyDialect?: ReplyDialect;
  /** Its models can still call tools while their text is held to a schema. */
  schemaBesideTools?: boolean;
  /** It refuses property names such as `filter[id]`. */
  plainPropertyNames?: boolean;
  /** Its models refuse `max_tokens`. */
  maxCompletionTokens?: boolean;
  /** It refuses `stream_options`, and reports usage anyway. */
  usageUnasked?: boolean;
  /** It wants `reasoning_content` on every assistant turn, even on one that another model wrote. */
  alwaysReasoningContent?: boolean;
  /** It wants a thought signature on every turn that has calls. */
  signsCalls?: boolean;
};

const hosted = (label: string, baseUrl: string, more: Partial<Provider> = {}): Provider => ({
  label,
  format: "chat-completions",
  baseUrl,
  needsKey: true,
  ...more,
});

const selfHosted = (label: string, baseUrl: string, more: Partial<Provider> = {}) =>
  hosted(label, baseUrl, { needsKey: false, ...more });

const OPENAI: Partial<Provider> = {
  format: "responses",
  maxCompletionTokens: true,
  cacheWriteFactor: 1.25,
  enforcesSchemas: true,
  replyDialect: "strict",
  schemaBesideTools: true,
};

export const PROVIDERS = {
  openai: hosted("OpenAI", "https://api.openai.com/v1", OPENAI),
  azure: hosted("Azure OpenAI", "", {
    ...OPENAI,
    keyHeader: "api-key",
    hint: "The address is https://RESOURCE.openai.azure.com/openai/v1, and the model is the name of your deployment.",
  }),
  anthropic: hosted("Anthropic", "https://api.anthropic.com/v1", {
    format: "messages",
    plainPropertyNames: true,
    cacheWriteFactor: 1.25,
    enforcesSchemas: true,
    schemaBesideTools: true,
  }),
  gemini: hosted("Google Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", {
    schemaSubset: "openapi",
    plainPropertyNames: true,
    signsCalls: true,
    enforcesSchemas: true,
  }),
  openrouter: hosted("OpenRouter", "https://openrouter.ai/api/v1", {
    plainPropertyNames: true,
    cacheWriteFactor: 1.25,
    replyDialect: "strict",
  }),
  deepseek: hosted("DeepSeek", "https://api.deepseek.com/v1", { alwaysReasoningContent: true }),
  groq: hosted("Groq", "https://api.groq.com/openai/v1", { replyDialect: "strict" }),
  mistral: hosted("Mistral", "https://api.mistral.ai/v1", { usageUnasked: true, enforcesSchemas: true }),
  ollama: selfHosted("Ollama", "http://localhost:11434/v1", {
    contextWindow: 4096,
    schemaSubset: "ollama",
    enforcesSchemas: true,
    hint: "Ollama silently drops what does not fit, so Reins assumes 4,096 tokens. Raise OLLAMA_CONTEXT_LENGTH, and enter the same number as the context window.",
  }),
  "lm-studio": selfHosted("LM Studio", "http://localhost:1234/v1", {
    schemaSubset: "grammar",
    enforcesSchemas: true,
    hint: "Start the server in LM Studio's Developer tab.",
  }),
  "llama-cpp": selfHosted("llama.cpp", "http://localhost:8080/v1", {
    schemaSubset: "grammar",
    enforcesSchemas: true,
    hint: "The native protocol needs llama-server to be started with --jinja.",
  }),
  vllm: selfHosted("vLLM", "http://localhost:8000/v1", {
    enforcesSchemas: true,
    hint: "The native protocol needs vLLM to be started with --enable-auto-tool-choice and --tool-call-parser.",
  }),
  "openai-compatible": selfHosted("Any OpenAI-compatible server", ""),
};

export type ProviderId = keyof typeof PROVIDERS;

export const PROVIDER_IDS = Object.keys(PROVIDERS) as ProviderId[];

export const formatIdOf = (model: { provider: ProviderId; format?: Format }): Format =>
  model.format ?? PROVIDERS[model.provider].format;
