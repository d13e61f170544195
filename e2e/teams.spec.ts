import { createGate } from "../test/support/gate";
import { answer, call } from "../test/support/scripted-model";
import { expect, joinAsOperator, ownerLink, test } from "./fixtures";

test.use({ ownServer: true });

test("an invited operator reads runs, is offered nothing else, and shows in the audit log", { tag: "@slow" }, async ({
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
  await joinAsOperator(guest, invitation);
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
  await expect(page.getByRole("dialog")).toContainText("Give Olga the builder role?");
  expect((await reins.api("GET", "/people")).items[1].role).toBe("operator");
  await page.getByRole("button", { name: "Change the role" }).click();
  await expect(page.getByText("Olga now has the builder role.")).toBeVisible();
  await guest.goto("/models");
  await expect(guest.getByRole("link", { name: "Tools" })).toBeVisible();
  await expect(guest.getByRole("row", { name })).toBeVisible();
  await expect(guest.getByRole("main").getByRole("button")).toHaveCount(0);

  await expect(page.getByText("olga@example.com (not verified)")).toBeVisible();
  await page.getByRole("button", { name: "Actions for Olga" }).click();
  await page.getByRole("menuitem", { name: "Verify the address" }).click();
  await page.getByRole("button", { name: "Verify" }).click();
  await expect(page.getByText("not verified")).toHaveCount(0);

  await page.getByRole("button", { name: "Actions for Olga" }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("olga@example.com")).toHaveCount(0);
  await guest.reload();
  await expect(guest).toHaveURL(/sign-in/);
  await guest.close();

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.getByLabel("Actor").selectOption("Olga");
  await expect(page.getByRole("list", { name: "Audit log" }).getByRole("listitem")).toContainText([
    `Olga approved “pay” for “${name}”`,
    "Olga joined as olga@example.com, with the operator role",
  ]);
});

test("a person's keys and unsaved edits do not outlast them, and Settings says what is so", { tag: "@slow" }, async ({
  page,
  reins,
}) => {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  const post = (path, data) => page.request.post(path, { data, headers: { origin: reins.url } });
  const owner = ownerLink(reins);
  const token = (await reins.api("POST", "/invitations", { role: "admin" })).link.split("#")[1];
  await post("/api/auth/join", { token, name: "Owner", email: "two@example.com", password: "a long password" });
  await post("/api/v1/keys", { name: "Deploy" });

  await page.goto("/settings");
  const link = createGate();
  await page.route("**/replace", (route) => link.opened.then(() => route.continue()));
  await button("Replace").click();
  await dialog.getByRole("button", { name: "Replace" }).click();
  await expect(button("Cancel")).toBeDisabled();
  await page.keyboard.press("Escape");
  link.open();
  const key = await dialog.getByText(/^reins_/).innerText();
  // A page on a plain-http address has no navigator.clipboard.
  await page.evaluate(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await button("Copy").click();
  await button("Done").click();
  await page.getByLabel("Email").fill("");
  await page.keyboard.press("ControlOrMeta+v");
  await expect(page.getByLabel("Email")).toHaveValue(key);

  await page.route("**/sign-out", (route) => route.abort());
  await button("Sign out").click();
  await expect(page.getByText("You are still signed in. Reins did not answer.")).toBeVisible();
  await page.unroute("**/sign-out");

  const minutes = page.getByLabel("Approval timeout (minutes)");
  async function leaveUnsavedEdit() {
    await page.goto("/agents/SupportAgent");
    await page.getByText("More limits and options").click();
    await minutes.fill("999999");
    await expect(page.getByText("Not saved. Approval minutes: Use at most 525,600.")).toBeVisible();
    await page.goto("/settings");
  }
  async function expectNoEditForOwner() {
    await page.goto(owner);
    await page.goto("/agents/SupportAgent");
    await page.getByText("More limits and options").click();
    await expect(minutes).toHaveValue("");
  }
  await leaveUnsavedEdit();
  await expectNoEditForOwner();
  await leaveUnsavedEdit();
  await button("Sign out").click();
  await button("Discard and sign out").click();
  await expect(page).toHaveURL("/sign-in");
  await expectNoEditForOwner();

  await page.goto("/people");
  await page.getByRole("listitem").filter({ hasText: "two@example.com" }).getByRole("button").click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await expect(dialog.getByRole("list", { name: "Keys" })).toContainText("Deploy");
  await button("Remove").click();
  await expect(dialog).toHaveCount(0);
  expect((await reins.request("GET", "/me", undefined, key)).status).toBe(401);
  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(page.getByRole("list", { name: "Audit log" })).toContainText(
    "Owner (two@example.com) replaced the API key",
  );
});
