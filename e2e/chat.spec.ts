import { startLoopback } from "../test/support/loopback";
import { inputs } from "../test/support/scenario";
import { answer, call } from "../test/support/scripted-model";
import { expect, sendMessage, test } from "./fixtures";

const amount = { method: "POST", inputSchema: inputs({ amount: { type: "number" } }) };

test("a visitor confirms their own call, waits for staff across a reload, and loses a link that is replaced", async ({
  page,
  reins,
  scenario,
}) => {
  const { name, backend } = await scenario({
    agent: { description: "Books and refunds.", suggestions: ["Book a desk"] },
    tools: { book: { ...amount, confirm: "Book it?" }, refund: amount },
    script: [
      call("book", { amount: 1 }),
      answer("**Booked.** ![desk](/desk.png)"),
      call("refund", { amount: 5 }),
      answer("Refunded."),
    ],
  });
  await page.goto("/tools/book");
  await page.getByLabel("Who confirms in a chat").selectOption("visitor");
  await page.getByRole("button", { name: "Save" }).click();
  await expect.poll(async () => (await reins.api("GET", "/tools/book")).confirmedBy).toBe("visitor");
  await reins.publish(name);
  await page.goto(`/agents/${name}/chat`);
  await page.getByRole("button", { name: "Turn on the public link" }).click();
  const url = await page.getByRole("link", { name: "/c/" }).innerText();

  await page.context().clearCookies();
  await page.goto(url);
  await expect(page.getByText("Books and refunds.")).toBeVisible();
  await page.getByRole("button", { name: "Book a desk" }).click();
  await page.getByRole("form", { name: "Book it?" }).getByLabel("amount").fill("2");
  await page.getByRole("button", { name: "Approve with edits" }).click();
  await expect(page.locator("strong")).toHaveText("Booked.");
  await expect(page.getByRole("img")).toHaveCount(0);
  expect(backend.requests[0].json).toEqual({ amount: 2 });

  await sendMessage(page, "Refund it");
  await expect(page.getByText("Waiting for staff")).toBeVisible();
  await page.reload();
  await expect(page.getByText("Waiting for staff")).toBeVisible();
  await expect(page.getByRole("form")).toHaveCount(0);
  const [{ id }] = (await reins.api("GET", "/runs")).items;
  await reins.decide(await reins.api("GET", `/runs/${id}`), "approve");
  await expect(page.getByText("Refunded.")).toBeVisible();

  await reins.api("POST", `/agents/${name}/chat-link/replace`);
  await sendMessage(page, "Still there?");
  await expect(page.getByText("This chat is not available")).toBeVisible();
  await expect(page).toHaveURL(url);
});

test("the snippet works on a listed site, with no storage, and on no other", { tag: "@slow" }, async ({
  page,
  browser,
  reins,
  scenario,
}) => {
  const { name } = await scenario({ script: [answer("Hello."), answer("Again.")] });
  await reins.publish(name);
  await reins.api("PUT", `/agents/${name}/chat-link`, {});
  let snippet = "";
  const serve = (_, response) => void response.setHeader("content-type", "text/html").end(snippet);
  const [listed, unlisted] = [await startLoopback(serve), await startLoopback(serve)];
  await page.goto(`/agents/${name}/chat`);
  await page.getByLabel("Allowed sites").fill(listed.url);
  await page.getByRole("button", { name: "Save" }).click();
  snippet = await page.getByText("<iframe").innerText();

  const site = await browser.newPage();
  await site.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
  await site.goto(listed.url);
  const frame = site.frameLocator("iframe");
  await sendMessage(frame, "Hi");
  await expect(frame.getByText("Hello.")).toBeVisible();
  await sendMessage(frame, "More");
  await expect(frame.getByRole("article")).toHaveText(["HiHello.", "MoreAgain."]);

  const blocked = site.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await site.goto(unlisted.url);
  await blocked;
  await site.close();
  for (const server of [listed, unlisted]) server.stop();
});

test("someone who is signed in picks an agent, stops a turn, and finds it again on a phone", async ({
  page,
  reins,
  scenario,
}) => {
  const { name } = await scenario({
    tools: { refund: amount },
    script: [call("refund", { amount: 5 }), answer("שלום")],
  });
  await reins.publish(name);
  await page.setViewportSize({ width: 390, height: 700 });
  await page.goto("/chat");
  await page.getByRole("link", { name }).click();
  await sendMessage(page, "Refund it");
  await expect(page.getByRole("link", { name: "Open Approvals" })).toBeVisible();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("Stopped.")).toBeVisible();

  await page.getByRole("button", { name: "New chat" }).click();
  await sendMessage(page, "Greet me");
  await expect(page.getByText("שלום")).toHaveCSS("direction", "rtl");
  await page.getByRole("button", { name: "Past conversations" }).click();
  await page.getByRole("button", { name: "Refund it" }).click();
  await expect(page.getByRole("article")).toHaveText([/Refund it\s*Stopped\./]);
});

test("a double tap on Send stops nothing, a lost response sends once, and edits outlast a reload", {
  tag: "@slow",
}, async ({ page, reins, scenario }) => {
  const { name } = await scenario({
    tools: { book: { ...amount, confirmedBy: "visitor" } },
    script: [call("book", { amount: 1 })],
  });
  await reins.publish(name);
  await page.goto((await reins.api("PUT", `/agents/${name}/chat-link`, {})).url);
  await page.route("**/turns", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await sendMessage(page, "Book it");
  await expect(page.getByText("Reins did not answer")).toBeVisible();
  await page.getByRole("button", { name: "Send", exact: true }).dblclick({ delay: 50 });

  await page.getByLabel("Amount").fill("2");
  await page.reload();
  await expect(page.getByLabel("Amount")).toHaveValue("2");
  expect((await reins.api("GET", "/runs")).items).toMatchObject([{ status: "waiting" }]);

  // The script has ended, so the model now fails.
  await page.getByRole("button", { name: "Approve with edits" }).click();
  await expect(page.getByText(/went through.*book/is)).toBeVisible();
});
