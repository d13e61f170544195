import type { ModelPrice } from "@pydantic/genai-prices";
import type { Model, PriceListEntry } from "../../core/definitions/model";
import { contextWindowOf } from "../../core/definitions/model-features";

/** Uses the prices that ship with the package. It fetches newer ones only on request, and Reins never requests them. */
const load = () => import("@pydantic/genai-prices");

function pricesOf(listed: ModelPrice, inputTokens: number): PriceListEntry["prices"] {
  const [input, output, cachedInput, cacheWrite] = ["input", "output", "cache_read", "cache_write"].map((kind) => {
    const price = listed[`${kind}_mtok`];
    if (typeof price !== "object") return price;
    return price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base;
  });
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cachedInput, cacheWrite: cacheWrite ?? input };
}

/**
 * Looks a model up in the price list. `inputTokens` matters because some models cost more for long requests. The
 * provider is identified by its address, not by the preset, so a self-hosted model never gets the price of a hosted
 * model with the same name.
 */
export async function priceListEntryFor(
  { baseUrl, model }: Pick<Model, "baseUrl" | "model">,
  inputTokens = 0,
): Promise<PriceListEntry> {
  if (!baseUrl.startsWith("https:")) return {};
  const found = (await load()).calcPrice({}, model, { providerApiUrl: baseUrl });
  if (!found) return {};
  // Missing prices do not prove that a model is free, so only the `:free` suffix counts.
  const prices = model.endsWith(":free") ? { input: 0, output: 0 } : pricesOf(found.model_price, inputTokens);
  return { prices, contextWindow: found.model.context_window };
}

/** Prices in the model's settings override the price list. */
export const pricesFor = async (model: Model, inputTokens?: number): Promise<Model["prices"]> =>
  model.prices ?? (await priceListEntryFor(model, inputTokens)).prices;

export const contextWindowFor = async (model: Model): Promise<number | undefined> =>
  contextWindowOf(model, await priceListEntryFor(model));
