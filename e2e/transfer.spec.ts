import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";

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
