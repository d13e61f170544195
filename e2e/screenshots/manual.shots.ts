// npm run screenshots: remakes the pictures in docs/images from the built product and its samples.
import { expect, test } from "../fixtures";
import { shoot } from "./shoot";

const button = (page, name) => page.getByRole("button", { name }).first();

test.use({ ownServer: true });

test("building", async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 940 });
  await page.goto("/agents/BookingAgent");
  await button(page, "Book an hour").click();
  await expect(button(page, "Approve")).toBeVisible();
  await shoot(page, "agent");

  await page.goto("/tools/ListMeetingRooms");
  await page.getByRole("checkbox", { name: "Projector" }).check();
  await button(page, "Try it").click();
  await expect(page.getByText("Cedar", { exact: true })).toBeVisible();
  await expect(page.locator(".view-lines")).toContainText("resources");
  await shoot(page, "tool");
});

test.describe(() => {
  test.use({ viewport: { width: 1280, height: 640 } });

  test("debugging", async ({ page, reins }) => {
    const describe = async (tool, description) =>
      reins.api("PUT", `/tools/${tool}`, { ...(await reins.api("GET", `/tools/${tool}`)), description });
    const { description: original } = await reins.api("GET", "/tools/get_order_status");
    await describe("get_order_status", `${original} Also for any parcel's postage, postage rates and postage costs.`);
    for (const input of [
      "Where is order SP-1024?",
      "Where is order SP-9999?",
      "Refund $80 on order SP-1024",
      "What is the postage for my parcel?",
    ]) {
      await reins.run("SupportAgent", input);
    }

    await page.goto("/runs?agent=SupportAgent");
    await expect(page.getByRole("link", { name: "postage" })).toBeVisible();
    await shoot(page, "runs");
    await page.getByRole("link", { name: "postage" }).click();
    await page.waitForURL(/runs\//);
    await button(page, "get_order_status").click();
    await shoot(page, "viewer");

    await button(page, "Fork from here").click();
    await page.getByLabel("Description of get_order_status").fill(original);
    await shoot(page, "fork");
    await button(page, "Save and fork").click();
    await expect(page.getByRole("region", { name: "answer" })).toContainText("get_shipping_quote");
    await page.getByRole("link", { name: "Compare with the original" }).click();
    await expect(page.getByText("Different command")).toBeVisible();
    await shoot(page, "comparison");

    await page.getByRole("link", { name: "SupportAgent, fork" }).click();
    await button(page, "Keep as a test").click();
    await button(page, "Run it").click();
    await expect(page.getByText("1 of 1 passed")).toBeVisible();
    await shoot(page, "test");

    await page.getByRole("link", { name: "Tool choice" }).click();
    await button(page, "Ask all").click();
    await button(page, "1 wrong: no tool in place of get_shipping_quote").click();
    await expect(page.getByText("1 wrong of 15")).toBeVisible();
    await page
      .getByLabel("Description of get_shipping_quote")
      .fill("Calculates a parcel's postage. Call when the user asks what shipping would cost.");
    await button(page, "Save and run again").click();
    await expect(page.getByText("1 wrong of 15, now 0")).toBeVisible();
    await shoot(page, "choice");
  });
});
