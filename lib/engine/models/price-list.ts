import type { ModelPrice } from "@pydantic/genai-prices";
import type { Listed, Model } from "../../core/definitions/model";
import { contextWindowOf } from "../../core/definitions/model-features";

/** The package's own data. It fetches newer data only when asked to, and Reins never asks. */
const load = () => import("@pydantic/genai-prices");

function pricesOf(listed: ModelPrice, inputTokens: number): Listed["prices"] {
  const [input, output, cachedInput, cacheWrite] = ["input", "output", "cache_read", "cache_write"].map((kind) => {
    const price = listed[`${kind}_mtok`];
    if (typeof price !== "object") return price;
    return price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base;
  });
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cachedInput, cacheWrite: cacheWrite ?? input };
}

/**
 * What the price list says of a model, for a request of this size: some cost more past a length. The seller is known by
 * the address and not by the preset, so a model that runs elsewhere never gets the price of a hosted one of its name.
 */
export async function listedFor(
  { baseUrl, model }: Pick<Model, "baseUrl" | "model">,
  inputTokens = 0,
): Promise<Listed> {
  if (!baseUrl.startsWith("https:")) return {};
  const found = (await load()).calcPrice({}, model, { providerApiUrl: baseUrl });
  if (!found) return {};
  // The list has no prices for a free model, but also none for some that are not.
  const prices = model.endsWith(":free") ? { input: 0, output: 0 } : pricesOf(found.model_price, inputTokens);
  return { prices, contextWindow: found.model.context_window };
}

/** What was typed wins over the list. */
export const pricesFor = async (model: Model, inputTokens?: number): Promise<Model["prices"]> =>
  model.prices ?? (await listedFor(model, inputTokens)).prices;

export const contextWindowFor = async (model: Model): Promise<number | undefined> =>
  contextWindowOf(model, await listedFor(model));
