import { expect, seriousViolations, test } from "./fixtures";

const BOOKING = "Book an hour with Lynne tomorrow in a room with a projector";

/** The themes differ only in their colours, so the second needs only the contrast rule. */
const THEMES = [
  { colorScheme: "light", tag: [], rules: {} },
  { colorScheme: "dark", tag: ["@slow"], rules: { runOnly: ["color-contrast"] } },
] as const;

/** Returns a function that opens `path`, or stays on the page if it is empty, waits for `text` and audits the page. */
const checking =
  (page, colorScheme, rules) =>
  async (path, text, prepare = () => {}) => {
    if (path) await page.goto(path);
    await prepare();
    await expect(page.getByText(text).first()).toBeVisible();
    await expect(page.locator("html")).toHaveClass(colorScheme);
    expect.soft(await seriousViolations(page, rules), `${path} ${text}`).toEqual([]);
  };

const clicking =
  (page) =>
  (name, role = "button") =>
    page.getByRole(role, { name }).first().click();

for (const { colorScheme, tag, rules } of THEMES) {
  test.describe(`in the ${colorScheme} theme`, { tag }, () => {
    test.use({ colorScheme, ownServer: true });

    test("no page for building and debugging has a serious accessibility violation", async ({ page, reins }) => {
      const [check, click] = [checking(page, colorScheme, rules), clicking(page)];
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
      await check("/agents/SupportAgent/tests", "Last result", () =>
        click("Where is order").then(() => click("Run it")),
      );
      await check("/agents/SupportAgent/choice", "wrong of 15", () => click("Ask all"));
      await check("/models", "Price unknown");
      await check("", "Model id", () => click("New model"));
      await check("/connections", "Bearer token");
      await check("/settings", "Remove the samples");
      await check("/nowhere", "There is no such page");
    });

    test("no page for putting an agent to work has a serious accessibility violation", async ({ page, reins }) => {
      const [check, click] = [checking(page, colorScheme, rules), clicking(page)];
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
      await check((await reins.api("POST", "/invitations", { role: "chat" })).link, "You are invited");
      await check("/people", "Members");
      await check("/audit", "BookingAgent");
    });
  });
}
