import { readFileSync } from "node:fs";
import { button, expect, link, seriousViolations, test } from "./fixtures";

test("a download is edited and uploaded, and applied after a look at its diff", async ({ page, reins }) => {
  await page.goto("/settings");
  const section = page.getByRole("region", { name: "Export and apply" });
  await section.getByLabel("What to download").selectOption("SupportAgent");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    section.getByRole("button", { name: "Download" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("SupportAgent.yaml");
  const text = readFileSync(await download.path(), "utf8");
  expect(text).not.toContain("BookingAgent");

  const dialog = page.getByRole("dialog");
  const apply = dialog.getByRole("button", { name: "Apply" });
  const upload = (yaml) =>
    section
      .locator("input[type=file]")
      .setInputFiles({ name: "support.yaml", mimeType: "application/yaml", buffer: Buffer.from(yaml) });
  for (const [yaml, message] of [
    [text, "This server already matches the upload."],
    [text.replace("maxSteps: 25", "maxSteps: many"), /support.yaml:\d+: maxSteps/],
  ]) {
    await upload(yaml);
    await expect(dialog).toContainText(message);
    await expect(apply).toBeDisabled();
    await dialog.getByRole("button", { name: "Cancel" }).click();
  }

  await upload(text.replace("maxSteps: 25", "maxSteps: 9"));
  await expect(dialog).toContainText("-maxSteps: 25+maxSteps: 9");
  await reins.api("PUT", "/agents/SupportAgent", { ...(await reins.api("GET", "/agents/SupportAgent")), maxSteps: 12 });
  await apply.click();
  await expect(dialog.getByRole("alert")).toContainText("changed on the server meanwhile");
  await expect(dialog).toContainText("-maxSteps: 12+maxSteps: 9");
  await apply.click();
  await expect(page.getByText("Applied: 1 updated")).toBeVisible();
  expect((await reins.api("GET", "/agents/SupportAgent")).maxSteps).toBe(9);
});

test("an upload warns of what it opens, publishes, and says where the new addresses are", { tag: "@slow" }, async ({
  page,
  reins,
}) => {
  const yaml = `kind: agent
name: Shop
role: You sell lamps.
model: Demo (scripted, no AI)
tags: {}
---
kind: channels
agent: Shop
audience: {kind: everyone}
chat: {}
triggers: [{name: leap, kind: schedule, cron: 0 9 29 2 *, message: Report.}]`;
  await page.goto("/settings");
  await page
    .getByRole("region", { name: "Export and apply" })
    .locator("input[type=file]")
    .setInputFiles({ name: "shop.yaml", mimeType: "application/yaml", buffer: Buffer.from(yaml) });
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("This takes effect once it is published.");
  await dialog.getByLabel("Publish the agents that changed").check();
  await expect(dialog).toContainText('agent "Shop" as version 1');
  await expect(dialog).toContainText('Opens a public chat link to "Shop"');
  expect(await seriousViolations(page)).toEqual([]);
  await button(dialog, "Apply and publish").click();
  await expect(link(dialog, 'See the address of the chat link of "Shop"')).toHaveAttribute(
    "href",
    `${reins.url}/agents/Shop/chat`,
  );
  expect((await reins.api("GET", "/agents/Shop/versions")).published).toBe(1);
});

test.describe("with a second project", () => {
  test.use({ ownServer: true });

  test("an agent is copied once its clashes are settled and its model is shared", { tag: "@slow" }, async ({
    page,
    reins,
  }) => {
    await page.goto("/agents/SupportAgent");
    await button(page, "Actions for SupportAgent").click();
    await expect(page.getByRole("menuitem")).toHaveText(["Rename", "Duplicate", "Delete"]);

    await reins.api("PUT", "/projects/Sales", {});
    const { tags } = await reins.api("GET", "/tools/get_order_status");
    const tool = {
      description: "Theirs.",
      tags,
      inputSchema: { type: "object" },
      action: { kind: "fixed", reply: "Hi" },
    };
    for (const name of ["get_order_status", "send_quote"]) await reins.api("PUT", `/tools/${name}?project=Sales`, tool);
    await page.reload();
    await button(page, "Actions for SupportAgent").click();
    await page.getByRole("menuitem", { name: "Copy to project" }).click();
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText('Sales has its own tool "get_order_status"');
    await expect(dialog).toContainText("SupportAgent also gets send_quote");
    expect(await seriousViolations(page)).toEqual([]);
    await dialog.getByLabel("Where the names clash").selectOption("keep");
    await expect(dialog.getByLabel(/^Share them with Sales/)).toBeVisible();
    await expect(button(dialog, "Copy")).toBeDisabled();
    await dialog.getByLabel(/^Share them with Sales/).check();
    await button(dialog, "Copy").click();
    await link(page, "Open").click();
    await page.waitForURL("/agents/SupportAgent?project=Sales");
    await expect(page.getByText("Not published")).toBeVisible();
    expect((await reins.api("GET", "/tools/get_order_status?project=Sales")).description).toBe("Theirs.");
  });
});
