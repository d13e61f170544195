import { z } from "zod";
import { httpUrl, secret } from "./fields";
import { FORMAT_IDS, PROVIDER_IDS, REASONING_EFFORTS } from "./providers";

const price = z.number().nonnegative();

export const modelSchema = z.strictObject({
  provider: z.enum(PROVIDER_IDS),
  format: z.enum(FORMAT_IDS).optional().describe("The wire format. Left out, the provider's own."),
  baseUrl: httpUrl,
  model: z.string().trim().min(1, "Say which of the provider's models to use"),
  apiKey: secret.optional().describe("Write-only. Left out, it is kept unless the origin changes; empty removes it."),
  temperature: z.number().min(0).max(2).optional(),
  reasoningEffort: z.enum(REASONING_EFFORTS).optional(),
  reasoningSummaries: z
    .boolean()
    .optional()
    .describe(
      "Whether the Responses format is asked for summaries of reasoning. Left out, OpenAI's reasoning models are.",
    ),
  enforcesSchemas: z
    .boolean()
    .optional()
    .describe("Whether the server can enforce a JSON Schema on a reply. Left out, the provider's default."),
  maxOutputTokens: z.int().positive().optional(),
  contextWindow: z.int().min(256).optional().describe("In tokens. Older history is left out to fit it."),
  idleTimeoutMs: z
    .int()
    .min(100)
    .max(3_600_000)
    .optional()
    .describe("How long to wait for more of a reply before retrying."),
  prices: z
    .strictObject({ input: price, cachedInput: price.optional(), cacheWrite: price.optional(), output: price })
    .optional()
    .describe("US dollars per million tokens."),
});

export type Model = z.infer<typeof modelSchema>;

export const priceListEntrySchema = z
  .object({ prices: modelSchema.shape.prices, contextWindow: z.int().optional() })
  .describe("What the price list has for this address and model. It applies where the model's own field is left out.");

export type PriceListEntry = z.infer<typeof priceListEntrySchema>;

/** The settings needed to reach a provider, before one of its models is chosen. */
export type Endpoint = Omit<Model, "model">;
