import { gzipSync } from "node:zlib";
import { expect, test } from "./fixtures";

test("the agent page loads at most 450 KB of compressed script", async ({ page }) => {
  const sizes = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "script")
      sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  const document = await page.goto("/agents/BookingAgent", { waitUntil: "networkidle" });
  await expect(page.locator(".react-flow__node").first()).toBeVisible();
  expect(await document.headerValue("content-encoding")).toBe("gzip");
  const kilobytes = Math.round((await Promise.all(sizes)).reduce((sum, size) => sum + size) / 1000);
  console.log(`The agent page loads ${kilobytes} KB of compressed script.`);
  expect(kilobytes).toBeLessThanOrEqual(450);
});
