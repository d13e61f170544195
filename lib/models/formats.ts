import type { Model } from "../core/definitions/model";
import { PROVIDERS, type Provider } from "../core/providers";
import type { WireFormat } from "./wire-format";

/** Each SDK loads when a model first needs it. */
const FORMATS: Record<Provider["format"], () => Promise<WireFormat>> = {
  "chat-completions": async () => (await import("./chat-completions")).chatCompletions,
};

const loaded: Partial<Record<Provider["format"], Promise<WireFormat>>> = {};

export function formatOf(model: Model): Promise<WireFormat> {
  const { format } = PROVIDERS[model.provider];
  loaded[format] ??= FORMATS[format]();
  return loaded[format];
}
