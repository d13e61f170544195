import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { OVER_50, PER_ORDER, refunding } from "../test/approvals/refunds";
import { button, expect, region, test } from "./fixtures";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

async function violationsIn(locator) {
  await locator.page().evaluate(AXE);
  return locator.evaluate(async (element) =>
    (await window.axe.run(element)).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
  );
}

test("a rule is built from menus, tried on past calls, and follows a renamed input", { tag: "@slow" }, async ({
  page,
  reins,
  scenario,
}) => {
  const { tool, refund } = await refunding(scenario, { confirm: false });
  for (const amount of [30, 30]) await refund(amount, "A-17", { user: { id: "c7", email: "cleo@example.com" } });
  await refund(80, "B-2", { user: { id: "c8", email: "dan@example.com" } });
  await page.goto(`/tools/${tool}`);
  const group = (name) => page.getByRole("group", { name, exact: true });
  const past = region(page, "Past calls");

  await page.getByLabel("Ask a person before it runs").check();
  await button(page, "Add a condition").click();
  await group("Condition 1").getByLabel("Value").fill("50");
  await expect(past).toContainText("1 of the last 3 calls would have asked");
  await button(page, "Add a condition").click();
  await group("Condition 2").getByLabel("Field").selectOption("the user's email");
  await group("Condition 2").getByLabel("Comparison").selectOption("does not end with");
  await group("Condition 2").getByLabel("Value").pressSequentially("@example.com");
  await button(page, "Add a running total").click();
  await group("Running total 1").getByLabel("Limit").fill("50");
  await expect(past).toContainText(/2 of the last 3 calls would have asked.*adds up to 60 for this order/);
  await page.getByLabel("Group that may approve").fill("Finance");
  await expect(page.getByText("Nobody is in this group yet")).toBeVisible();
  await page.getByLabel("The requester may not approve").check();
  expect(await violationsIn(group("Approval rule").locator(".."))).toEqual([]);

  await page.getByLabel("Name of amount").fill("euros");
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect(await reins.api("GET", `/tools/${tool}`)).toMatchObject({
    confirmWhen: 'input.euros > 50 or $substring(user.email, -12) != "@example.com"',
    confirmTotals: [{ ...PER_ORDER, sum: "input.euros", id: "input.amount/input.order" }],
    approvers: { group: "Finance", notRequester: true },
  });

  await button(page, "Write an expression").click();
  await page.getByLabel("Ask when").fill("input.euros * 2 > 100");
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await page.reload();
  await expect(page.getByLabel("Ask when")).toHaveValue("input.euros * 2 > 100");
});

test("an approver sees who is asking, why, and who may approve", { tag: "@slow" }, async ({ page, scenario }) => {
  const bindings = { customer: { user: "id" }, pass: { token: "shop" } };
  const { run, refund } = await refunding(scenario, {
    confirmWhen: OVER_50,
    bindings,
    approvers: { group: "Finance" },
  });
  const caller = {
    user: { id: "c7", name: "Cleo Park", email: "cleo@example.com", attributes: { plan: "free" } },
    tokens: { shop: "a-token-0123456789" },
  };
  const { conversation } = await run("My lamp came broken.", caller);
  await refund(80, "A-17", { ...caller, conversation });
  await page.goto("/approvals");
  const request = region(page, "Approval request");
  await expect(page.getByRole("list", { name: "Waiting for a decision" })).toContainText(
    /Cleo Park.*someone in Finance/,
  );
  await expect(request).toContainText(/Cleo Park.*My lamp came broken\..*The condition is met: amount > 50\./);
  await expect(region(page, "Bound inputs")).toContainText(/customer.*c7.*pass.*\[secret\]/);
  await expect(request).toContainText('Only people in the group "Finance" may approve');
  await expect(button(page, "Approve")).toBeDisabled();
  expect(await violationsIn(request)).toEqual([]);

  await button(page, "Deny").click();
  await expect(request).toContainText("Denied by");
  await request.getByRole("link", { name: "Open the trace" }).click();
  await expect(page.getByText("The rule asks for approval. The condition is met")).toBeVisible();
});
