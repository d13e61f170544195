import { answer, call } from "../test/support/scripted-model";
import { expect, test } from "./fixtures";

test("an invited operator reads runs, is offered nothing else, and shows in the audit log", async ({
  page,
  browser,
  reins,
  scenario,
}) => {
  const { name, run } = await scenario({
    tools: { pay: { method: "POST" } },
    script: [answer("Hello."), call("pay"), answer("Paid.")],
  });
  await reins.publish(name);
  const [draft, waiting] = [await run("Hi."), await run("Pay up.", { version: 1 })];

  await page.goto("/people");
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByRole("radio", { name: "Operator" }).check();
  await page.getByRole("button", { name: "Create link" }).click();
  const invitation = await page.getByText("/join#").innerText();

  const guest = await browser.newPage({ baseURL: reins.url });
  const refused = [];
  guest.on(
    "response",
    (response) => response.status() >= 400 && response.url().includes("/api/") && refused.push(response.url()),
  );
  await guest.goto(invitation);
  await guest.getByLabel("Name").fill("Olga");
  await guest.getByLabel("Email").fill("olga@example.com");
  await guest.getByLabel("Password").fill("a long password");
  await guest.getByRole("button", { name: "Join" }).click();
  await guest.waitForURL("/approvals");
  await guest.goto("/settings");
  const places = guest.getByRole("navigation", { name: "Main" }).getByRole("link");
  await expect(places).toHaveText(["Runs", /^Approvals/, "Chat", "Settings"]);

  await expect(guest.getByRole("heading", { level: 2 })).toHaveText(["You", "Password"]);
  await guest.goto(`/compare?a=${draft.id}&b=${waiting.id}`);
  await guest.getByRole("link", { name: "Version 1" }).click();
  await expect(guest.getByRole("row", { name: "Pay up." })).toContainText("API");
  await expect(guest.getByRole("row", { name: "Hi." })).toHaveCount(0);
  await guest.getByRole("link", { name: "Charts" }).click();
  await expect(guest.getByRole("link", { name: "pay", exact: true })).toBeVisible();
  await guest.goto(`/runs/${waiting.id}`);
  await guest.getByRole("button", { name: "Approve" }).click();
  await expect(guest.getByText("Succeeded")).toBeVisible();
  await expect(guest.getByRole("button", { name: /Fork|Keep as a test/ })).toHaveCount(0);
  expect(refused).toEqual([]);

  await page.reload();
  await page.getByLabel("Role of Olga").selectOption("Builder");
  await expect(page.getByText("Olga now has the builder role.")).toBeVisible();
  await guest.goto("/models");
  await expect(guest.getByRole("link", { name: "Tools" })).toBeVisible();
  await expect(guest.getByRole("row", { name })).toBeVisible();
  await expect(guest.getByRole("main").getByRole("button")).toHaveCount(0);

  await page.getByRole("button", { name: "Actions for Olga" }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("olga@example.com")).toHaveCount(0);
  await guest.reload();
  await expect(guest).toHaveURL(/sign-in/);
  await guest.close();

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.getByLabel("Who").selectOption("Olga");
  await expect(page.getByRole("list", { name: "Audit log" }).getByRole("listitem")).toContainText([
    `Olga approved “pay” for “${name}”`,
    "Olga joined as olga@example.com, with the operator role",
  ]);
});
