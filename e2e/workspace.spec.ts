import { button, expect, test } from "./fixtures";

async function act(page, name, action, to = undefined) {
  await button(page, `Actions for ${name}`).click();
  await page.getByRole("menuitem", { name: action }).click();
  if (to) {
    await page.getByLabel("New name").fill(to);
    await button(page, action).click();
  }
}

test.describe(() => {
  test.use({ ownServer: true });

  test("the signed-out page says how to get in, by link and then by password", async ({ browser, reins }) => {
    const page = await browser.newPage({ baseURL: reins.url });
    await page.goto("/runs");
    await expect(page.getByText("npm run link")).toBeVisible();
    await page.goto(reins.cli("link"));
    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByLabel("Email").fill("Me@Example.com");
    await page.getByLabel("New password").fill("a long password");
    await button(page, "Set password").click();
    await expect(page.getByText("You can sign in as me@example.com.")).toBeVisible();
    await button(page, "Sign out").click();
    await expect(page).toHaveURL("/sign-in");

    await page.goto("/tools");
    await page.getByLabel("Email").fill("me@example.com");
    await page.getByLabel("Password").fill("a wrong password");
    await button(page, "Sign in").click();
    await expect(page.getByText("do not match")).toBeVisible();
    await page.getByLabel("Password").fill("a long password");
    await button(page, "Sign in").click();
    await expect(page.getByRole("link", { name: "SearchUsers" })).toBeVisible();
    await page.close();
  });
});

test("an API key is shown once, and works until it is revoked", async ({ page, reins }) => {
  await page.goto("/settings");
  await button(page, "New key").click();
  await page.getByLabel("Name").fill("CI");
  await button(page, "Create key").click();
  const key = await page.locator("pre").textContent();
  expect((await reins.request("GET", "/me", undefined, key)).body).toEqual({
    name: "CI",
    role: "operator",
    project: "Default",
  });
  await button(page, "Done").click();
  await button(page, "Revoke").click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect.poll(async () => (await reins.request("GET", "/me", undefined, key)).status).toBe(401);
});

test("tools are searched, filtered by tag and tagged in bulk", async ({ page, reins }) => {
  const names = page.getByRole("table").getByRole("link");
  await page.goto("/tools");
  await page.getByLabel("Search tools").fill("debt");
  await expect(names).toHaveText(["get_customer_balance"]);
  await page.getByLabel("Search tools").fill("");
  await page.getByLabel("Filter by tag").selectOption("Calendar");
  await expect(names).toHaveCount(3);
  await page.getByLabel("Select all").check();
  await page.getByLabel("Select CreateCalendarEvent").uncheck();
  await button(page, "Tag 2 tools").click();
  await page.getByLabel("Add tags").fill("support,");
  await expect(page.getByText("SupportAgent gains GetUserSchedule and ListMeetingRooms.")).toBeVisible();
  await button(page, "Apply").click();
  await expect.poll(async () => (await reins.api("GET", "/tools?tag=Support")).items.length).toBe(6);
});

test("renaming breaks nothing, duplicating copies, and deleting names what depends on it", { tag: "@slow" }, async ({
  page,
}) => {
  await page.goto("/connections");
  await act(page, "Sample API", "Rename", "办公室 API");
  await act(page, "办公室 API", "Delete");
  await expect(page.getByRole("dialog")).toContainText('the tool "SearchUsers"');
  await expect(button(page, "Delete")).toBeDisabled();

  await page.goto("/agents/SupportAgent");
  await page.getByLabel("Role").fill("Edited just before.");
  await act(page, "SupportAgent", "Duplicate", "دعم 100%");
  await expect(page.getByRole("heading", { name: "دعم 100%" })).toBeVisible();
  await expect(page.getByLabel("Role")).toHaveValue("Edited just before.");
  await button(page, "Where is order SP-1024?").click();
  await expect(page.getByText("Order SP-1024 is shipped")).toBeVisible();

  await page.goto("/tools/refund_order");
  await act(page, "refund_order", "Delete");
  await expect(page.getByRole("dialog")).toContainText("the draft of SupportAgent");
  await button(page, "Delete").click();
  await expect(page.getByRole("table").getByRole("link")).toHaveCount(7);
});

test("without the samples every list offers the next step", { tag: "@slow" }, async ({ page }) => {
  await page.goto("/settings");
  await button(page, "Remove the samples").click();
  await button(page, "Remove").click();
  await expect(button(page, "Add the samples")).toBeVisible();
  for (const place of ["Tools", "Runs", "Models", "Connections", "Agents"]) {
    await page.getByRole("navigation").getByRole("link", { name: place }).click();
    await expect(page.getByText(`No ${place.toLowerCase()} yet`)).toBeVisible();
  }
  await button(page, "Add the samples").click();
  await expect(page.getByRole("link", { name: "BookingAgent" })).toBeVisible();
});

test("a missing agent or run says so", { tag: "@slow" }, async ({ page }) => {
  await page.goto("/agents/nobody");
  await expect(page.getByText('There is no agent named "nobody".')).toBeVisible();
  await page.goto("/runs/nothing");
  await expect(page.getByText('There is no run with the id "nothing".')).toBeVisible();
});

test.describe("with OPENAI_API_KEY set", () => {
  test.use({ serverEnv: { OPENAI_API_KEY: "sk-from-the-environment" } });

  test("adding OpenAI is one click", { tag: "@slow" }, async ({ page, reins }) => {
    await page.goto("/");
    await button(page, "Add OpenAI from OPENAI_API_KEY").click();
    await expect
      .poll(async () => (await reins.request("GET", "/models/OpenAI")).body)
      .toMatchObject({ provider: "openai", hasSecret: true });
  });
});

test("a renamed agent keeps its waiting conversation, and its runs lead back to it", { tag: "@slow" }, async ({
  page,
}) => {
  await page.goto("/agents/SupportAgent");
  await button(page, "Refund $80 on order SP-1024").click();
  await expect(button(page, "Approve")).toBeVisible();
  await act(page, "SupportAgent", "Rename", "Helpdesk");
  await expect(page).toHaveURL("/agents/Helpdesk");
  await button(page, "Approve").click();
  await expect(page.getByText("I refunded $80.00")).toBeVisible();
  await page.getByRole("link", { name: "Replay" }).click();
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Open the agent" }).click();
  await expect(page).toHaveURL("/agents/Helpdesk");
});
