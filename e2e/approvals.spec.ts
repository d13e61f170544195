import { startLoopback } from "../test/support/loopback";
import { inputs } from "../test/support/scenario";
import { answer, call } from "../test/support/scripted-model";
import { expect, test } from "./fixtures";

const refunder = {
  script: ({ json }) => (json.messages.at(-1).role === "tool" ? answer("Refunded.") : call("refund", { amount: 40 })),
  tools: { refund: { method: "POST", confirm: "Refund this?", inputSchema: inputs({ amount: { type: "number" } }) } },
};

test("approval requests are decided from the inbox, which follows what others do", async ({
  page,
  reins,
  scenario,
}) => {
  const { run, backend } = await scenario({ ...refunder, agent: { approvalMinutes: 90 } });
  await run("My parcel is broken.");
  await page.goto("/approvals");
  const rows = page.getByRole("list", { name: "Waiting for a decision" }).getByRole("link");
  const request = page.getByRole("region", { name: "Approval request" });
  await expect(request).toContainText("Expires in 1 hour");
  await request.getByLabel("amount").fill("25");

  const second = await run("Mine never came.");
  await expect(rows).toContainText(["My parcel is broken.", "Mine never came."]);
  await request.getByRole("button", { name: "Approve with edits" }).click();
  await expect(request).toContainText(/Approved with edits by .*Refunded\./);
  expect(backend.requests.map(({ json }) => json)).toEqual([{ amount: 25 }]);
  await expect(page.getByRole("link", { name: "Approvals 1 waiting" })).toBeVisible();

  await page.setViewportSize({ width: 390, height: 800 });
  await request.getByRole("link", { name: "Next request" }).click();
  await expect(request).toContainText("Mine never came.");
  const key = await reins.keyOf("operator", { name: "Night shift" });
  await reins.request(
    "POST",
    `/runs/${second.id}/decisions`,
    { callId: second.pending[0].callId, decision: "deny" },
    key,
  );
  await expect(request.getByRole("status")).toContainText("Night shift");
  await request.getByRole("link", { name: "All approval requests" }).click();
  await expect(page.getByText("Nothing is waiting")).toBeVisible();

  const twice = await scenario({
    ...refunder,
    script: [call("refund", { amount: 1 }), call("refund", { amount: 2 }), answer("One.")],
  });
  const asked = await twice.run();
  await reins.decide(await reins.decide(asked, "approve"), "deny");
  await page.goto(`/approvals?run=${asked.id}&seq=${asked.pending[0].seq}`);
  await expect(request.getByRole("status")).toContainText(["Approved by", "Denied by"]);
});

test("triggers are set up on the page, and their approval request is announced with a link", async ({
  page,
  reins,
  scenario,
}) => {
  const { name } = await scenario(refunder);
  await reins.publish(name);
  const slack = await startLoopback(() => ({}));
  const dialog = page.getByRole("dialog");
  await page.goto("/settings");
  await page.getByRole("button", { name: "Add a webhook" }).click();
  await dialog.getByLabel("Webhook address").fill(`${slack.url}/services`);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toContainText("whsec_");

  await page.goto(`/agents/${name}/triggers`);
  await page.getByRole("button", { name: "New schedule" }).click();
  await dialog.getByLabel("Name").fill("Weekly");
  await dialog.getByLabel("Message").fill("Refund what is late.");
  await dialog.getByLabel("Repeat").selectOption("Every week");
  await dialog.getByLabel("At", { exact: true }).fill("07:30");
  await dialog.getByLabel("Time zone").click();
  await page.getByRole("option", { name: "Asia/Tokyo" }).click();
  await expect(dialog.getByRole("status")).toContainText(/Next: Mon.*07:30/);
  await dialog.getByRole("button", { name: "Create schedule" }).click();
  const weekly = page.getByRole("region", { name: "Weekly" });
  await expect(weekly).toContainText("At 07:30, only on Monday (Asia/Tokyo)");
  await weekly.getByRole("button", { name: "Pause" }).click();
  await weekly.getByRole("button", { name: "Resume" }).click();
  await expect(weekly.getByRole("button", { name: "Pause" })).toBeEnabled();
  await weekly.getByRole("button", { name: "More for Weekly" }).click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await dialog.getByLabel("Message").fill("Refund what is lost.");
  const path = `/agents/${name}/triggers/Weekly`;
  await reins.api("PUT", path, { ...(await reins.api("GET", path)), paused: true });
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(weekly).toContainText(/paused.*Refund what is lost\./);

  await page.getByRole("button", { name: "New webhook" }).click();
  await dialog.getByLabel("Name").fill("Shop");
  await dialog.getByLabel("Message").fill("Refund order {{body.order}}.");
  await dialog.getByRole("button", { name: "Create webhook" }).click();
  const address = await page.getByRole("region", { name: "Shop" }).locator("code").textContent();
  await page.request.post("/api/v1/runs", {
    data: { agent: name, input: "Not announced." },
    headers: { origin: reins.url },
  });
  await fetch(address, { method: "POST", body: '{"order":17}' });

  await expect.poll(() => slack.requests.length).toBeGreaterThan(0);
  await page.goto(slack.requests[0].json.data.url);
  await expect(page.getByRole("region", { name: "Approval request" })).toContainText(
    /Shop · Webhook.*Refund order 17\./,
  );
  await expect(page.getByRole("link", { name: "Approvals 2 waiting" })).toBeVisible();
  expect(slack.requests).toHaveLength(1);
  slack.stop();
});
