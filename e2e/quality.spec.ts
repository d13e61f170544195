import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { expect, test } from "./fixtures";

async function seriousViolations(page, options) {
  const { violations } = await page.evaluate((given) => window.axe.run(given), options);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.flatMap(({ id, nodes }) =>
    nodes.map(({ html, any }) => `${id}: ${html.slice(0, 200)} ${any[0]?.message ?? ""}`),
  );
}

/** Returns a function that goes to a page, or stays, and checks it in both themes once `text` is there. */
const checking =
  (page) =>
  async (path, text, prepare = () => {}) => {
    if (path) await page.goto(path);
    await prepare();
    await expect(page.getByText(text).first()).toBeVisible();
    await page.evaluate(axe.source);
    for (const [colorScheme, options] of Object.entries({ dark: { runOnly: ["color-contrast"] }, light: {} })) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveClass(colorScheme);
      expect.soft(await seriousViolations(page, options), `${path} ${text}, ${colorScheme}`).toEqual([]);
    }
  };

const clicking =
  (page) =>
  (name, role = "button") =>
    page.getByRole(role, { name }).first().click();

const BOOKING = "Book an hour with Lynne tomorrow in a room with a projector";

test("no page for building and debugging has a serious accessibility violation", async ({ page, reins }) => {
  const [check, click] = [checking(page), clicking(page)];
  const failed = await reins.run("SupportAgent", "Where is order SP-9999?");
  const waiting = await reins.run("BookingAgent", BOOKING);
  await check("/sign-in", "npm run link");
  await check("/", "refund_order");
  await check("", "Tools with these tags", () => click("New agent"));
  await check("/agents/BookingAgent", "Book this meeting?", () => click(/Book an hour/));
  await check("", "before the first message", () => click("Palette").then(() => click("Prompt", "tab")));
  await check("/tools", "refund_order");
  await check("/tools/GetUserSchedule", "type GetUserSchedule", () => page.locator(".view-lines").waitFor());
  await check("/runs", "SP-9999");
  await check(`/runs/${failed.id}`, "HTTP 404");
  await check(`/runs/${waiting.id}`, "Book this meeting?");
  await check("", "Waiting for a person", () => click("Timeline", "tab"));
  await check("", "This run stays as it is", () => click("Fork from here"));
  await check("/runs?view=charts", "By tool");
  await check(`/compare?a=${failed.id}&b=${waiting.id}`, "Different message");
  await reins.api("POST", `/runs/${failed.id}/tests`, {});
  await check("/agents/SupportAgent/tests", "Last result", () => click("Where is order").then(() => click("Run it")));
  await check("/agents/SupportAgent/choice", "wrong of 15", () => click("Ask all"));
  await check("/models", "Price unknown");
  await check("", "Model id", () => click("New model"));
  await check("/connections", "Bearer token");
  await check("/settings", "Remove the samples");
  await check("/nowhere", "There is no such page");
});

test("no page for putting an agent to work has one", async ({ page, reins }) => {
  const [check, click] = [checking(page), clicking(page)];
  await reins.publish("BookingAgent");
  await reins.api("PUT", "/agents/BookingAgent", {
    ...(await reins.api("GET", "/agents/BookingAgent")),
    role: "You book.",
  });
  await reins.api("PUT", "/agents/BookingAgent/triggers/daily", {
    kind: "schedule",
    cron: "0 9 1 1 *",
    message: "Hi.",
  });
  await reins.run("BookingAgent", BOOKING);
  await check("/agents/BookingAgent/versions", "Role");
  await check("/agents/BookingAgent/chat", "since midnight", () => click("Turn on the public link"));
  await check(await page.getByRole("link", { name: "/c/" }).innerText(), "Waiting for staff", () =>
    click(/Book an hour/),
  );
  await check("/agents/BookingAgent/endpoints", "curl");
  await check("/agents/BookingAgent/triggers", "daily");
  await check("/approvals", "Approve");
  await check("/reference", "Basics");
  await check("/people", "Members");
  await check("/audit", "BookingAgent");
});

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
