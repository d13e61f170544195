import type { Endpoint } from "../../core/definitions/model";
import { type Format, formatIdOf } from "../../core/definitions/providers";
import { clientOf } from "./client";
import type { ModelClient } from "./formats/wire-format";

/** Each SDK loads when a model first needs it. */
const LOADERS: Record<Format, () => Promise<ModelClient>> = {
  "chat-completions": async () => clientOf((await import("./formats/chat-completions")).chatCompletions),
  responses: async () => clientOf((await import("./formats/responses")).responses),
  messages: async () => clientOf((await import("./formats/messages")).messages),
};

const loaded: Partial<Record<Format, Promise<ModelClient>>> = {};

export function clientFor(endpoint: Endpoint): Promise<ModelClient> {
  const format = formatIdOf(endpoint);
  loaded[format] ??= LOADERS[format]();
  return loaded[format];
}
