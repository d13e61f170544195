import { delta, sendStream } from "../test/engine/models/wire-formats";
import { startLoopback, withStatus } from "../test/support/loopback";
import { expect, test } from "./fixtures";

const KEY = "the-right-key-0123456789";
const PASSED = "The model answers and calls tools. Its server enforces schemas.";

function answerAsProvider(request, response) {
  if (request.headers.authorization !== `Bearer ${KEY}`) return withStatus(401, { error: "No." })(request, response);
  if (request.method === "GET") return { data: [{ id: "small" }, { id: "large" }] };
  if (request.json.response_format) return sendStream(response, [delta({ content: '{"probe":73}' }, "stop")]);
  sendStream(response, [delta({ tool_calls: [{ index: 0, id: "a", function: { name: "ping" } }] }, "tool_calls")]);
}

test("a model is set up from a preset, chosen from the provider's list, tested and saved", async ({ page, reins }) => {
  const provider = await startLoopback(answerAsProvider);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  await page.goto("/models");
  await button("New model").click();

  await page.getByText("Prices and tuning").click();
  await page.getByLabel("Model id").fill("gpt-4o-2024-08-06");
  await expect(page.getByLabel("Output price")).toHaveAttribute("placeholder", "10");
  await expect(dialog.getByLabel("Context window")).toHaveAttribute("placeholder", "128000");

  await page.getByLabel("API key").fill("meant for OpenAI");
  await page.getByLabel("Provider").selectOption("Groq");
  await expect(page.getByLabel("Address")).toHaveValue("https://api.groq.com/openai/v1");
  await expect(page.getByLabel("API key")).toBeEmpty();

  await page.getByLabel("Address").fill(provider.url);
  await page.getByLabel("API key").fill("a wrong key");
  await button("List models").click();
  await expect(dialog.getByRole("alert")).toContainText("refused the API key");
  await page.getByLabel("API key").fill(KEY);
  await button("List models").click();
  await expect(dialog.locator("datalist option")).toHaveCount(2);
  await expect(dialog.getByRole("alert")).toBeHidden();

  await page.getByLabel("Model id").fill("small");
  await page.getByLabel("Input price", { exact: true }).fill("0.5");
  await page.getByLabel("Output price").fill("2");
  await page.getByLabel("Reasoning effort").selectOption("low");
  await button("Test").click();
  await expect(dialog.getByRole("status")).toHaveText(PASSED);
  await page.getByLabel("Model id").fill("large");
  await expect(dialog.getByRole("status")).toBeHidden();
  await expect(page.getByLabel("enforces schemas")).not.toBeChecked();
  await button("Test").click();
  await expect(page.getByLabel("enforces schemas")).toBeChecked();
  await button("Save model").click();
  await expect(dialog).toBeHidden();
  expect(await reins.api("GET", "/models/large")).toMatchObject({
    provider: "groq",
    reasoningEffort: "low",
    enforcesSchemas: true,
    prices: { input: 0.5, output: 2 },
  });

  await button("large").click();
  await button("Test").click();
  await expect(dialog.getByRole("status")).toHaveText(PASSED);
  provider.stop();
});
