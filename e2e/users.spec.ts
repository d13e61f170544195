import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { SignJWT } from "jose";
import { signedFrameSnippet } from "../components/channels/chat/embed-snippets";
import { never, startLoopback } from "../test/support/loopback";
import { inputs } from "../test/support/scenario";
import { answer, call } from "../test/support/scripted-model";
import { button, expect, link, sendMessage, test } from "./fixtures";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

async function expectAccessible(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
}

/** A shop that embeds the chat with the snippet. Its session is `customer`. */
async function startShop(reins, agent) {
  const shop = { customer: undefined, secret: "", html: "" };
  const server = await startLoopback(async ({ url }, response) => {
    if (url !== "/chat-token") return void response.setHeader("content-type", "text/html").end(shop.html);
    if (!shop.customer) return void response.writeHead(401).end();
    const token = new SignJWT({ sub: shop.customer }).setProtectedHeader({ alg: "HS256" }).setExpirationTime("10m");
    response.end(await token.sign(Buffer.from(shop.secret)));
  });
  const path = `/agents/${agent}/chat-link`;
  await reins.publish(agent);
  const { url } = await reins.api("PUT", path, { origins: [server.url] });
  const replaceSecret = async () => Object.assign(shop, await reins.api("POST", `${path}/secret`, {}));
  await replaceSecret();
  return Object.assign(shop, server, { html: signedFrameSnippet(url), replaceSecret });
}

test("an embedded chat follows its customer, renews its token, and ends when they sign out", { tag: "@slow" }, async ({
  browser,
  reins,
  scenario,
}) => {
  const { name } = await scenario({
    script: [answer("Hello, visitor."), answer("Hello, Ann."), answer("Again."), never],
  });
  const shop = await startShop(reins, name);
  const [laptop, phone] = [await browser.newContext(), await browser.newContext()];
  const urls = [];
  laptop.on("request", (request) => urls.push(request.url()));
  async function open(device) {
    const page = await device.newPage();
    await page.goto(shop.url);
    return [page, page.frameLocator("iframe")];
  }
  const [page, chat] = await open(laptop);
  async function signIn(customer) {
    shop.customer = customer;
    await page.evaluate("updateChatUser()");
  }
  const expectEmpty = async (frame) => {
    await expect(frame.getByText("Send a message to begin.")).toBeVisible();
    await expect(frame.getByText(/Hello|This is/)).toHaveCount(0);
    await expect(frame.getByLabel("Message", { exact: true })).toHaveValue("");
  };

  await sendMessage(chat, "This is nobody yet.");
  await expect(chat.getByText("Hello, visitor.")).toBeVisible();
  await signIn("ann");
  await expectEmpty(chat);
  await sendMessage(chat, "This is Ann.");
  await expect(chat.getByText("Hello, Ann.")).toBeVisible();

  // The frame's token stops working, as when it expires.
  await shop.replaceSecret();
  await sendMessage(chat, "Once more.");
  await expect(chat.getByRole("log")).toContainText(/Hello, Ann.*Again\./);

  const [, onPhone] = await open(phone);
  await expect(onPhone.getByText("Again.")).toBeVisible();
  await phone.close();

  const [, otherTab] = await open(laptop);
  await expect(otherTab.getByText("Hello, Ann.")).toBeVisible();
  const streaming = page.waitForResponse(/\/events$/);
  await sendMessage(chat, "Take your time.");
  const stream = (await streaming).request();
  await chat.getByLabel("Message", { exact: true }).fill("Not sent yet");
  const closed = page.waitForEvent("requestfailed", (request) => request === stream);
  await signIn(undefined);
  await closed;
  await expectEmpty(chat);
  await expectEmpty(otherTab);

  await reins.api("PUT", `/agents/${name}/chat-link`, { origins: [shop.url], signInRequired: true });
  await page.reload();
  await expect(chat.getByText("Sign in to chat")).toBeVisible();
  await signIn("bob");
  await expectEmpty(chat);
  expect(urls.filter((url) => url.includes("eyJ"))).toEqual([]);
  await laptop.close();
  shop.stop();
});

test("a builder binds an input to the user, tries it, is warned, and erases a user", { tag: "@slow" }, async ({
  page,
  reins,
  scenario,
}) => {
  const { name, backend, run } = await scenario({
    tools: { orders: { inputSchema: inputs({ customer: { type: "string" }, plan: { type: "string" } }) } },
    script: (request) => (request.json.messages.at(-1).role === "user" ? call("orders") : answer("Two orders.")),
  });
  const lastCall = () => expect.poll(() => backend.requests.at(-1)?.url);
  await page.goto("/tools/orders");
  await page.getByLabel("Who supplies customer").selectOption("The user");
  await page.getByLabel("Who supplies plan").selectOption("The user");
  await page.getByLabel("User's field").last().selectOption("An attribute");
  await page.getByLabel("Try it as a test user").check();
  await page.getByLabel("Attributes").fill("plan: gold");
  await button(page, "Try it").click();
  await lastCall().toBe("/orders?customer=test-user&plan=gold");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect.poll(async () => (await reins.api("GET", "/tools/orders")).bindings?.plan.user).toBe("attributes.plan");

  await page.goto(`/agents/${name}`);
  await button(page, "Chat as a test user").click();
  await page.getByLabel("User ID").fill("made-up");
  await page.getByLabel("Attributes").fill("plan: free");
  await expectAccessible(page);
  await button(page, "Start a chat").click();
  await sendMessage(page, "My orders?");
  await lastCall().toBe("/orders?customer=made-up&plan=free");
  await page.reload();
  await expect(page.getByText("Chatting as the test user made-up.")).toBeVisible();

  await reins.api("PUT", `/agents/${name}/chat-link`, { origins: ["https://shop.example"] });
  await page.goto(`/agents/${name}/versions`);
  await expect(page.getByText("orders needs the user's id, and will fail for the public link")).toBeVisible();
  await reins.publish(name);
  await page.goto(`/agents/${name}/chat`);
  await button(page, "Create a signing secret").click();
  await expect(page.getByRole("dialog")).toContainText(/[\w-]{43}/);
  await button(page, "Done").click();
  await expect(page.getByText("it admits visitors who are not signed in")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Only signed-in customers can chat").check();
  await button(page, "Save").click();
  await expect(page.getByText("will fail")).toHaveCount(0);

  const user = { id: "c-17", name: "Ann Lee", email: "ann@example.com", attributes: { plan: "gold" } };
  const { id } = await run("Where are my orders?", { user });
  await reins.api("POST", `/runs/${id}/tests`, {});
  await page.goto(`/agents/${name}/tests?test=Where are my orders%3F`);
  await expect(page.getByLabel("User ID")).toHaveValue("c-17");
  await page.goto(`/runs/${id}`);
  await link(page, "Ann Lee").click();
  const download = page.waitForEvent("download");
  await link(page, "Export data").click();
  expect(JSON.parse(readFileSync(await (await download).path(), "utf8")).runs).toMatchObject([{ id }]);
  await expectAccessible(page);
  await button(page, "Erase").click();
  await page.getByLabel("Also delete 1 test").check();
  await expectAccessible(page);
  await page.getByRole("dialog").getByRole("button", { name: "Erase" }).click();
  await expect(page.getByText("No run matches")).toBeVisible();
  expect((await reins.api("GET", `/agents/${name}/tests`)).items).toEqual([]);
});
