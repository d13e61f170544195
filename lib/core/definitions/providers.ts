export const FORMATS = {
  "chat-completions": "Chat Completions",
  responses: "Responses",
  messages: "Messages",
} as const;

export type Format = keyof typeof FORMATS;

export const FORMAT_IDS = Object.keys(FORMATS) as Format[];

export const REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/**
 * Which reply schemas a server can enforce. `open`: any schema. `closed`: only objects that list all their properties,
 * and no recursion. `strict`: only objects that list all their properties, and no optional property.
 */
export type ReplyDialect = "open" | "closed" | "strict";

export type Provider = {
  label: string;
  format: Format;
  /** Empty if every installation has its own address. */
  baseUrl: string;
  needsKey: boolean;
  /** Setup advice, shown in the form. */
  hint?: string;
  /** The header for the API key, if it differs from the wire format's. */
  keyHeader?: string;
  /** The default if the model's settings have none. Needed for a server that silently drops history. */
  contextWindow?: number;
  /** The price of writing to the prompt cache, as a multiple of the input price. */
  cacheWriteFactor?: number;
  /** The subset of JSON Schema that the provider accepts, if it does not accept everything. */
  schemaSubset?: "openapi" | "grammar" | "ollama";
  /** The provider can enforce a reply schema for all its models. If only for some, testing a model finds that out. */
  enforcesSchemas?: boolean;
  /** The default is `open`. */
  replyDialect?: ReplyDialect;
  /** Models can still call tools while a reply schema is enforced. */
  schemaBesideTools?: boolean;
  /** The provider rejects property names such as `filter[id]`. */
  plainPropertyNames?: boolean;
  /** Models reject `max_tokens`, and need `max_completion_tokens`. */
  maxCompletionTokens?: boolean;
  /** The provider rejects `stream_options`, and reports usage anyway. */
  usageUnasked?: boolean;
  /** The provider requires `reasoning_content` on every assistant message, even if another model wrote the message. */
  alwaysReasoningContent?: boolean;
  /** The provider requires a thought signature on every message that has calls. */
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
