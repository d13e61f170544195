// Does what docs/tutorial.md says, step by step and in its words, and makes its pictures on the way.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test as base, expect, sendMessage } from "../fixtures";
import { shoot } from "./shoot";

const test = base.extend({
  async office({ browserName: _ }, use) {
    const child = spawn(process.execPath, ["examples/office-api/server.js"], { env: { OFFICE_PORT: "0" } });
    let output = "";
    child.stdout.on("data", (chunk) => (output += chunk));
    await once(child.stdout, "data");
    await use({ url: output.match(/http[^,]+/)[0], output: () => output });
    child.kill();
  },
});

test.use({ viewport: { width: 1440, height: 980 } });

test("the tutorial", async ({ page, reins, office }) => {
  test.slow();
  const button = (name) => page.getByRole("button", { name, exact: true });
  const link = (name) => page.getByRole("link", { name, exact: true }).first();
  const field = (label) => page.getByLabel(label, { exact: true });
  const main = (name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });
  const view = (name) => page.getByRole("navigation", { name: "Agent" }).getByRole("link", { name, exact: true });
  const findings = page.getByRole("list", { name: "Coach's findings" });
  const request = page.getByRole("form", { name: "Book this meeting?" });
  async function save() {
    await button("Save").click();
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  }
  async function open(place, name) {
    await main(place).click();
    await page.getByRole("link", { name }).first().click();
  }

  await test.step("1. Start with nothing", async () => {
    await page.goto("/");
    await button("New agent").click();
    await field("Name").fill("Bookings");
    await field("Role").fill("You book meetings between staff. Check that the person is free before you book.");
    await expect(field("Model")).toHaveText("Demo (scripted, no AI)");
    await button("Create agent").click();
    await expect(page.getByText("No tools yet.")).toBeVisible();

    await main("Settings").click();
    await button("Remove the samples").click();
    await button("Remove").click();
    await expect(button("Add the samples")).toBeVisible();
  });

  await test.step("2. Connect to the API", async () => {
    await main("Connections").click();
    await button("New connection").first().click();
    await field("Name").fill("Office");
    await field("Address").fill(office.url);
    await field("Authentication").selectOption({ label: "Bearer token" });
    await field("Token").fill("office-tutorial-token");
    await button("Test").click();
    await expect(page.getByRole("dialog")).toContainText("200");
    await button("Save connection").click();
  });

  await test.step("3. Make a tool", async () => {
    await main("Tools").click();
    await button("New tool").first().click();
    await field("Name").fill("SearchUsers");
    await page
      .getByLabel("What it does")
      .fill("Finds staff by name. Call when the user names a colleague, to get their id and email.");
    await field("Address").fill(`${office.url}/users?name={name}`);
    await expect(page.getByText("Uses the connection Office.")).toBeVisible();
    await button("Create tool").click();

    await expect(findings).toContainText("No description for name");
    await field("Description of name").fill("All or part of the person's name");
    await field("Tags").fill("Teams");
    await field("Tags").press("Enter");
    await page.getByRole("textbox", { name: /^name\b/ }).fill("Lynne");
    await button("Try it").click();
    await expect(page.getByText("lynne@example.com").first()).toBeVisible();
    await save();
  });

  await test.step("4. Import the others", async () => {
    await main("Tools").click();
    await page.getByRole("button", { name: /Add from|Sources of tools/ }).click();
    await page.getByRole("menuitem", { name: "OpenAPI document" }).click();
    await field("Document address").fill(`${office.url}/openapi.json`);
    await button("Continue").click();
    await field("Connection").selectOption("Office");
    await button("Import 3 tools").click();

    await page.getByRole("link", { name: "ListMeetingRooms" }).click();
    await expect(findings).toContainText("It does not say when to call it");
    await page
      .getByLabel("What it does")
      .fill("Lists meeting rooms with their equipment. Call when a meeting needs a room. Does not reserve one.");
    await expect(findings).toBeHidden();
    await save();

    await open("Tools", "CreateCalendarEvent");
    await field("Confirmation text").fill("Book this meeting?");
    await field("Who confirms in a chat").selectOption({ label: "The visitor, or staff" });
    await save();
  });

  await test.step("5. Give the agent its tools", async () => {
    await open("Agents", "Bookings");
    for (const tag of ["Teams", "Calendar"]) {
      await field("Any of these tags").fill(tag);
      await field("Any of these tags").press("Enter");
    }
    await expect(page.getByRole("list", { name: "Matched tools" }).getByRole("listitem")).toHaveCount(4);
    await page.getByRole("tab", { name: "Prompt" }).click();
    await expect(page.getByRole("region", { name: "System prompt" })).toContainText("type CreateCalendarEvent = {");
    await page.getByRole("tab", { name: "Settings" }).click();
  });

  await test.step("6. Run it, and edit what it asks for", async () => {
    await sendMessage(page, "Book an hour with Lynne tomorrow in a room with a projector");
    await request.getByLabel("subject").fill("Roadmap review");
    await shoot(page, "tutorial-approval");
    expect(office.output()).not.toContain("Booked");
    await button("Approve with edits").click();
    await expect(page.getByText(/Booked Roadmap review .* from 09:00 to 10:00, in Cedar/)).toBeVisible();
    expect(office.output()).toContain("Booked: Roadmap review");
  });

  await test.step("7. Make it fail, and find out why", async () => {
    await button("New chat").click();
    await sendMessage(page, "Book an hour with Lynne tomorrow at 9am");
    await button("Approve").click();
    await expect(page.getByText("That did not work. That time is taken by Roadmap review.")).toBeVisible();
    await link("Replay").click();
    await expect(page.getByRole("region", { name: "tool_result", exact: true })).toContainText("409");
    await expect(main("Approvals")).toHaveText("Approvals");
    await shoot(page, "tutorial-failure");
    await page.keyboard.press("ArrowLeft");
    await expect(page.getByRole("region", { name: "tool_result", exact: true })).toContainText("1100000000000000");
  });

  await test.step("8. Keep it as a test", async () => {
    await button("Keep as a test").click();
    await field("Must not contain").fill("Booked");
    await button("Save and run").click();
    await expect(page.getByText("1 of 1 passed")).toBeVisible();
    expect(reins.cli("test", "Bookings")).toContain("1 passed, 0 failed");
    expect(office.output().match(/Booked/g)).toHaveLength(1);
  });

  await test.step("9. Publish it, and chat", async () => {
    await link("Publish").click();
    await button("Publish").click();
    await expect(page.getByText("Published: version 1")).toBeVisible();
    await view("Chat").click();
    await button("Turn on the public link").click();
    const address = await page.getByRole("link", { name: "/c/" }).innerText();

    await page.context().clearCookies();
    await page.setViewportSize({ width: 900, height: 400 });
    await page.goto(address);
    await sendMessage(page, "Book half an hour with Lynne tomorrow");
    await button("Approve").click();
    await expect(page.getByText(/Booked .* from 10:00 to 10:30/)).toBeVisible();
    await shoot(page, "tutorial-chat");
  });
});
