import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import OpenAI from "openai";
import { ADMIN_KEY } from "../../test/support/reins.ts";
import { median, msOf, times } from "./harness.js";

const CLIENTS = 20;

/** The same run, through each way of calling an agent. */
export const interfaces = {
  sizes: [5, 50],
  unit: "steps",
  async measure(harness, steps) {
    const { reins, check, ask, time } = harness;
    const openAi = new OpenAI({ baseURL: `${reins.url}/v1`, apiKey: ADMIN_KEY });
    const mcp = new Client({ name: "bench", version: "1" });
    const requestInit = { headers: { authorization: `Bearer ${ADMIN_KEY}` } };
    await mcp.connect(new StreamableHTTPClientTransport(new URL(`${reins.url}/mcp`), { requestInit }));
    const { state } = await reins.api("PUT", "/agents/command/triggers/hook", { kind: "webhook", wait: true });

    const ways = {
      "REST, command protocol": ask("command"),
      "REST, native protocol": ask("native"),
      "Chat API": async (input) => (await reins.api("POST", "/chat/command/turns", { input, wait: true })).answer,
      "OpenAI client": async (content) =>
        (await openAi.chat.completions.create({ model: "command", messages: [{ role: "user", content }] })).choices[0]
          .message.content,
      "MCP client": async (message) =>
        (await mcp.callTool({ name: "command", arguments: { message } })).content[0].text,
      Webhook: async (body) => (await (await fetch(state.address, { method: "POST", body })).json()).output,
    };
    const rounds = 200 / steps + 1;
    for (const way of Object.values(ways)) for (let i = 0; i < 30; i++) await check(way, 5);
    for (const [label, way] of Object.entries(ways)) await time(label, () => check(way, steps), rounds);
    await time(
      "`reins run`, with its own start",
      () => check(async (input) => (await harness.cli("run", "command", input)).trim(), steps),
      5,
    );
    await mcp.close();

    const client = async () => {
      for (let i = 0; i < 100 / steps; i++) await check(ask("command"), steps);
    };
    const ms = await msOf(() => Promise.all(times(CLIENTS, client)));
    harness.note(`${CLIENTS} REST clients, runs/s`, (CLIENTS * (100 / steps) * 1000) / ms);

    const page = await harness.page();
    for (const [label, path] of Object.entries({ Playground: "/agents/command", "Chat page": "/chat/command" })) {
      await page.goto(path);
      const box = page.getByLabel("Message", { exact: true });
      const all = [];
      for (let round = 0; round < 3; round++) {
        const { input, answer } = harness.task(steps);
        await box.fill(input);
        all.push(await msOf(() => box.press("Enter").then(() => harness.shown(page, answer))));
        await page.getByRole("button", { name: "Send", exact: true }).waitFor();
      }
      harness.note(`${label}, from Enter to the answer, ms`, median(all));
    }
  },
};
