export type Provider = {
  label: string;
  format: "chat-completions";
  baseUrl: string;
  needsKey: boolean;
};

export const PROVIDERS = {
  openai: { label: "OpenAI", format: "chat-completions", baseUrl: "https://api.openai.com/v1", needsKey: true },
  "openai-compatible": {
    label: "Any OpenAI-compatible server",
    format: "chat-completions",
    baseUrl: "",
    needsKey: false,
  },
} satisfies Record<string, Provider>;

export type ProviderId = keyof typeof PROVIDERS;

export const PROVIDER_IDS = Object.keys(PROVIDERS) as ProviderId[];
