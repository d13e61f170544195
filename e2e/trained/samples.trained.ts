// npm run test:trained: a newcomer's way from the demo to a real answer, on a trained model that Ollama serves.
import { expect, sendMessage, test } from "../fixtures";

const { REINS_TEST_TRAINED_URL: url, REINS_TEST_TRAINED_MODEL: model } = process.env;

test("a local model is added from the home page, and answers from a tool in the playground", async ({
  page,
  reins,
}) => {
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page.goto("/");
  await button("Add a local model").click();
  await page.getByLabel("Address").fill(url);
  await page.getByLabel("Model id").fill(model);
  await page.getByText("Prices and tuning").click();
  await page.getByLabel("Temperature").fill("0");
  await page.getByLabel("Idle timeout (seconds)").fill("300");
  await button("Test").click();
  await expect(page.getByRole("dialog")).toContainText("enforces schemas");
  await button("Save model").click();
  await expect(page.getByText(/now run on/)).toBeVisible();

  await page.goto("/agents/SupportAgent");
  await sendMessage(page, "Where is order SP-1024?");
  const latest = async () => (await reins.api("GET", "/runs")).items[0];
  await expect.poll(async () => (await latest())?.status).toMatch(/succeeded|failed|waiting/);
  const run = await reins.api("GET", `/runs/${(await latest()).id}`);
  console.log(JSON.stringify(run.steps.map(({ thoughts, calls }) => [thoughts, calls[0]?.command])), run.output);

  expect(run.steps[0].calls).toMatchObject([
    { command: { name: "get_order_status", body: { order_no: "SP-1024" } }, result: { isError: false } },
  ]);
  expect([run.status, run.steps.filter(({ problem }) => problem)]).toEqual(["succeeded", []]);
  // The model can know this only from the tool's result.
  const status = new RegExp(JSON.parse(run.steps[0].calls[0].result.content).status, "i");
  expect(run.output).toMatch(status);
  await expect(page.getByText(status).last()).toBeVisible();
  await page.screenshot({ path: test.info().outputPath("answer.png") });
});
