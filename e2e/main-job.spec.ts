import { withStatus } from "../test/support/loopback";
import { answer, call } from "../test/support/scripted-model";
import { expect, sendMessage, test, typeInMonaco } from "./fixtures";

const SCHEMA = {
  type: "object",
  properties: {
    desk: { type: "string", enum: ["D1", "D4"], description: "Which desk" },
    hours: { type: "integer", minimum: 1 },
  },
  required: ["desk", "hours"],
};

test("define a tool and an agent, run it, edit and approve a call, and replay the error", async ({
  page,
  scenario,
}) => {
  const { name, backend, model } = await scenario({
    script: [
      call("reserve_desk", { desk: "D1", hours: 2 }),
      call("reserve_desk", { desk: "D4", hours: 2 }),
      answer("Desk **D4** is yours."),
    ],
    backend: (request, response) =>
      request.json.desk === "D1" ? withStatus(409, { reason: "desk taken" })(request, response) : request.json,
  });

  await page.goto("/tools");
  await page.getByRole("button", { name: "New tool" }).click();
  await page.getByLabel("Name", { exact: true }).fill("reserve_desk");
  await page.getByLabel("What it does").fill("Reserves a desk. Call when the user wants one.");
  await page.getByLabel("Method").selectOption("POST");
  await page.getByLabel("Address").fill(`${backend.url}/desks`);
  await page.getByRole("button", { name: "Create tool" }).click();

  await typeInMonaco(page, JSON.stringify(SCHEMA, null, 2));
  await expect(page.getByRole("region", { name: "What the model sees" })).toContainText(
    'desk: "D1" | "D4" // Which desk',
  );
  await page.getByLabel("Tags").fill("Desks,");
  await page.getByLabel("Confirmation text").fill("Reserve this desk?");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();

  await page.getByRole("link", { name: "Agents" }).click();
  await page.getByRole("button", { name: "New agent" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Desk agent");
  await page.getByLabel("Role").fill("You find people a desk.");
  await expect(page.getByLabel("Model")).toHaveText(name);
  await page.getByRole("button", { name: "Create agent" }).click();

  await page.getByLabel("Any of these tags").pressSequentially("desks");
  await expect(page.getByRole("list", { name: "Matched tools" })).toHaveText("reserve_desk");
  await page.getByRole("tab", { name: "Prompt" }).click();
  const prompt = page.getByRole("region", { name: "System prompt" });
  await expect(prompt).toContainText("You find people a desk.");
  await expect(prompt).toContainText("type reserve_desk = {");

  await sendMessage(page, "A desk, please.");
  const form = page.getByRole("form", { name: "Reserve this desk?" });
  await form.getByRole("button", { name: "Approve" }).click();
  await expect(form.getByLabel("desk").locator("option:checked")).toHaveText("D4");
  await form.getByLabel("hours").fill("0");
  await form.getByRole("button", { name: "Approve with edits" }).click();
  await expect(form.getByRole("alert")).toContainText("hours must be >= 1");
  await form.getByLabel("hours").fill("5");
  await form.getByRole("button", { name: "Approve with edits" }).click();
  await expect(page.getByText("Desk D4 is yours.")).toBeVisible();
  expect(backend.requests.map(({ json }) => json)).toEqual([
    { desk: "D1", hours: 2 },
    { desk: "D4", hours: 5 },
  ]);
  expect(await prompt.locator("pre").textContent()).toBe(model.requests[0].json.messages[0].content);

  await page.getByRole("link", { name: "Replay" }).click();
  const part = (label) => page.getByRole("region", { name: label, exact: true });
  await expect(part("tool_result")).toContainText(/Error.*409.*desk taken/s);
  await expect(part("thoughts")).toContainText("Next comes reserve_desk.");
  await expect(part("command")).toContainText("D1");

  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(/step=2/);
  await expect(page.getByText("Edited and approved by Owner.")).toBeVisible();
  await expect(part("ran with")).toContainText("5");
  await page.getByRole("tab", { name: "Request" }).click();
  await page.getByRole("button", { name: "Raw", exact: true }).click();
  expect(JSON.parse(await page.locator("pre").textContent())).toEqual(model.requests[1].json);
  await page.getByRole("tab", { name: "Raw reply" }).click();
  await expect(part("text")).toContainText('{"thoughts":');

  await page.getByRole("tab", { name: "Step" }).click();
  await page.getByRole("slider").fill("0");
  await expect(part("message")).toContainText("A desk, please.");
  await page.getByRole("button", { name: "Play" }).click();
  await expect(part("answer")).toContainText("Desk D4 is yours.");
  await expect(page.locator('[data-status="failed"]')).toContainText("reserve_desk");
});

function countClicks(page) {
  const clicks = [];
  return {
    clicks,
    async click(locator) {
      clicks.push(locator);
      await locator.click();
    },
    /** Opening a drop-down is one click, and choosing is another. */
    async choose(locator, option) {
      clicks.push(locator, locator);
      await locator.selectOption(option);
    },
    button: (name) => page.getByRole("button", { name, exact: true }),
  };
}

test("a sample answers in 2 clicks", async ({ page }) => {
  const { clicks, click, button } = countClicks(page);
  await page.goto("/");
  await click(page.getByRole("link", { name: "SupportAgent" }));
  await click(button("Where is order SP-1024?"));
  await expect(page.getByText("Order SP-1024 is shipped")).toBeVisible();
  expect(clicks).toHaveLength(2);
});

test("one's own model, HTTP tool and agent answer in at most 12 clicks, with no code", async ({ page, scenario }) => {
  const { model, backend } = await scenario({
    script: [
      call("track_parcel", { code: "P-7" }),
      (request) => answer(`It says ${request.json.messages.at(-1).content}`),
    ],
    backend: () => ({ place: "Leeds depot" }),
  });
  const { clicks, click, choose, button } = countClicks(page);
  await page.goto("/");
  await click(button("New agent"));
  await page.getByLabel("Name", { exact: true }).fill("Parcels");
  await page.getByLabel("Role").fill("You track parcels.");
  await click(page.getByLabel("Model"));
  await click(page.getByRole("option", { name: "New model…" }));
  await choose(page.getByLabel("Provider"), "openai-compatible");
  await page.getByLabel("Address").fill(`${model.url}/v1`);
  await page.getByLabel("Model id").fill("my-model");
  await click(button("Save model"));
  await click(button("Create agent"));

  await click(button("New tool"));
  await page.getByLabel("Name", { exact: true }).fill("track_parcel");
  await page.getByLabel("What it does").fill("Finds a parcel. Call when the user gives a code.");
  await page.getByLabel("Address").fill(`${backend.url.replace("127.0.0.1", "localhost")}/parcels/{code}`);
  await click(button("Create tool"));
  await expect(page.getByRole("list", { name: "Matched tools" })).toHaveText("track_parcel");

  await page.getByLabel("Message", { exact: true }).fill("Where is P-7?");
  await click(button("Send"));
  await expect(page.getByText(/It says.*Leeds depot/)).toBeVisible();
  expect(backend.requests[0].url).toBe("/parcels/P-7");
  expect(model.requests[0].json.model).toBe("my-model");
  expect(clicks).toHaveLength(10);
});
