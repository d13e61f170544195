import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import OpenAI from "openai";
import { expect, joinAsOperator, sendMessage, test } from "./fixtures";

const BOOKED = /Booked \W*Meeting with/;

test.use({ ownServer: true });

test("the published booking sample books through the chat page, the OpenAI client and the MCP client, as an operator approves", {
  tag: "@slow",
}, async ({ page, browser, reins }) => {
  await page.goto("/agents/BookingAgent/versions");
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect.poll(async () => (await reins.api("GET", "/chat")).items).toHaveLength(1);
  const key = await reins.keyOf("chat", { agent: "BookingAgent" });
  const operator = await browser.newPage({ baseURL: reins.url });
  await joinAsOperator(operator, (await reins.api("POST", "/invitations", { role: "operator" })).link);
  async function approve(message) {
    await operator.goto("/approvals");
    const request = operator.getByRole("region", { name: "Approval request" });
    await expect(request).toContainText(message);
    await request.getByRole("button", { name: "Approve", exact: true }).click();
    await expect(request).toContainText("Approved by Olga");
  }

  await page.goto("/chat/BookingAgent");
  await sendMessage(page, "Book an hour with Lynne tomorrow");
  await expect(page.getByText("Waiting for staff")).toBeVisible();
  await approve("with Lynne");
  await expect(page.getByRole("main")).toContainText(BOOKED);

  const openAi = new OpenAI({ baseURL: `${reins.url}/v1`, apiKey: key });
  const messages = [];
  async function say(content) {
    messages.push({ role: "user", content });
    messages.push((await openAi.chat.completions.create({ model: "BookingAgent", messages })).choices[0].message);
    return messages.at(-1).content;
  }
  expect(await say("Book an hour with Omar tomorrow")).toContain("waiting for a person");
  await approve("with Omar");
  expect(await say("Book an hour with Omar tomorrow")).toMatch(BOOKED);

  const mcp = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL(`${reins.url}/mcp`), { requestInit }));
  const use = async (name, input) => (await mcp.callTool({ name, arguments: input })).structuredContent;
  const { status, run } = await use("BookingAgent", { message: "Book an hour with Mei tomorrow" });
  expect(status).toBe("waiting");
  await approve("with Mei");
  expect((await use("get_outcome", { run })).text).toMatch(BOOKED);
  await Promise.all([mcp.close(), operator.close()]);

  expect((await reins.api("GET", "/runs")).items).toMatchObject(
    ["mcp", "openai", "chat"].map((via) => ({ via, version: 1, status: "succeeded" })),
  );
});
