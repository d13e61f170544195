import { expect, test } from "vitest";
import { PROVIDERS } from "../../../lib/core/definitions/providers";
import { contextWindowFor, pricesFor } from "../../../lib/engine/models/price-list";

const hosted = (provider, model) => ({ provider, baseUrl: PROVIDERS[provider].baseUrl, model });
const HAIKU = hosted("anthropic", "claude-haiku-4-5-20251001");

test("a known model has prices and a window with nothing typed, and what is typed wins", async () => {
  expect(await pricesFor(HAIKU)).toEqual({ input: 1, cachedInput: 0.1, cacheWrite: 1.25, output: 5 });
  expect(await contextWindowFor(HAIKU)).toBe(200_000);
  const typed = { ...HAIKU, prices: { input: 0, output: 0 }, contextWindow: 9000 };
  expect([await pricesFor(typed), await contextWindowFor(typed)]).toEqual([typed.prices, 9000]);
});

test("a long request has the price of its tier", async () => {
  const model = hosted("openai", "gpt-5.4");
  expect((await pricesFor(model, 300_000)).input).toBe(2 * (await pricesFor(model, 1000)).input);
});

test("a free model costs nothing", async () => {
  expect(await pricesFor(hosted("openrouter", "openai/gpt-oss-20b:free"))).toEqual({ input: 0, output: 0 });
});

test.each([
  hosted("openai", "not-a-model"),
  hosted("vllm", "gpt-4o"),
  { ...HAIKU, baseUrl: "https://localhost:8443/v1" },
])("%j has no price or window", async (model) => {
  expect([await pricesFor(model), await contextWindowFor(model)]).toEqual([undefined, undefined]);
});
