import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { createGate } from "../support/gate";
import { answer, call, raw } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const PAY = { pay: { method: "POST" } };

const clientWith = (apiKey, options = {}) => new OpenAI({ baseURL: `${reins.url}/v1`, apiKey, ...options });

/** A published agent, with a chat key that is limited to it. */
async function published(setUp) {
  const made = await scenario(setUp);
  await reins.publish(made.name);
  const key = await reins.keyOf("chat", { agent: made.name });
  const { completions } = clientWith(key).chat;
  const complete = (messages, more = {}, options = {}) =>
    completions.create({ model: made.name, messages, ...more }, options);
  return {
    ...made,
    key,
    complete,
    say: async (...request) => (await complete(...request)).choices[0].message.content,
    stream: (messages, more = {}) => completions.stream({ model: made.name, messages, ...more }),
    runs: async () => (await reins.api("GET", `/runs?agent=${made.name}`)).items,
    lastPrompt: () => made.model.requests.at(-1).body,
  };
}

const approve = async (id) => reins.decide(await reins.api("GET", `/runs/${id}`), "approve");

/** A reply of the model whose second part is written only when `go` is fulfilled. */
const inTwoParts =
  (first, go, second, finish_reason = "stop") =>
  async (_, response) => {
    const send = (choice) => response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    send({ delta: { content: first } });
    await go;
    send({ delta: { content: second }, finish_reason });
    response.end("data: [DONE]\n\n");
  };

const FINISHING = '{"thoughts":{"reasoning":"Private."},"command":{"name":"Finish","body":{"answer":"';

describe("OpenAI clients", () => {
  test("get the published version of the agents that their key may use, and cannot change how it works", async () => {
    const shop = await published({
      tools: { look: {} },
      backend: () => ({ secret: "raw-result" }),
      script: [call("look", { q: "tool-input" }), answer("It is here.")],
    });
    await reins.api("PUT", `/agents/${shop.name}`, { role: "The draft.", model: shop.name, tags: {} });
    for (const to of ["Draft only", "会议 助手"]) await reins.api("POST", `/agents/${shop.name}/duplicate`, { to });
    await reins.publish("会议 助手");
    const [limited, any] = [clientWith(shop.key), clientWith(await reins.keyOf("builder"))];
    expect((await limited.models.list()).data).toMatchObject([{ id: shop.name, object: "model" }]);
    expect((await any.models.list()).data.map(({ id }) => id).sort()).toEqual([shop.name, "会议 助手"]);
    expect((await any.models.retrieve("会议 助手")).id).toBe("会议 助手");
    await expect(any.models.retrieve("Draft only")).rejects.toThrow("404 Draft only is not published.");
    await expect(shop.complete([user("Hi")], { model: "会议 助手" })).rejects.toThrow(OpenAI.NotFoundError);

    const completion = await any.chat.completions.create({
      model: shop.name,
      messages: [
        { role: "system", content: "Supplied prompt" },
        { role: "developer", content: "Supplied prompt" },
        user(["Where", "is it?"].map((text) => ({ type: "text", text }))),
      ],
      tools: [{ type: "function", function: { name: "Supplied" } }],
      temperature: 0.3,
      max_tokens: 1,
      metadata: { timeZone: "Asia/Tokyo" },
    });
    expect(completion).toMatchObject({
      model: shop.name,
      choices: [{ message: assistant("It is here."), finish_reason: "stop" }],
      usage: { prompt_tokens: 200, completion_tokens: 20, total_tokens: 220 },
    });
    expect(JSON.stringify(completion)).not.toMatch(/raw-result|tool-input|You help/);
    expect(shop.lastPrompt()).toMatch(/You help.*Where\\nis it\?.*Asia\/Tokyo/);
    expect(shop.lastPrompt()).not.toMatch(/Supplied|The draft|temperature|max_tokens/);
    expect(await reins.api("GET", `/runs/${completion.reins.run}`)).toMatchObject({ via: "openai", version: 1 });
  });

  test("get errors in OpenAI's shape, and do not run a failed agent again", async () => {
    const broken = await published({ script: (_, response) => void response.writeHead(400).end("Internal detail") });
    const image = { type: "image_url", image_url: { url: "data:image/png;base64,AA==" } };
    for (const [messages, more, cause] of [
      [[user([image])], {}, "reads only text, and this holds image_url"],
      [[user("Hi"), assistant("Hello")], {}, "must be the user's"],
      [[user(" ")], {}, "must be the user's"],
      [[user(7)], {}, "messages[0].content"],
      [Array(10_001).fill(user("Hi")), {}, "10,000"],
      [[user("Hi")], { n: 2 }, "n: An agent gives one answer"],
      [[user("Hi")], { metadata: { timeZone: "Mars" } }, "Not a time zone"],
    ]) {
      await expect(broken.complete(messages, more)).rejects.toMatchObject({
        status: 400,
        type: "invalid_request_error",
        message: expect.stringContaining(cause),
      });
    }
    await expect(clientWith("wrong").models.list()).rejects.toThrow(OpenAI.AuthenticationError);
    await expect(clientWith(broken.key).responses.create({})).rejects.toThrow("Reins serves /v1/chat/completions");

    const vague = {
      code: "run_failed",
      error: { message: expect.stringMatching(/^The agent could not finish\. \(Run/) },
    };
    await expect(broken.complete([user("Hi")])).rejects.toMatchObject({ status: 424, ...vague });
    await expect(broken.stream([user("Hi")]).finalContent()).rejects.toMatchObject(vague);
    expect(await broken.runs()).toHaveLength(2);
    const { completions } = clientWith(await reins.keyOf("operator")).chat;
    await expect(completions.create({ model: broken.name, messages: [user("Hi")] })).rejects.toThrow("Internal detail");
  });

  test("do the work once when they retry after a lost connection, or send an idempotency key", async () => {
    const [asked, retried] = [createGate(), createGate()];
    const shop = await published({
      script: () => {
        asked.open();
        return retried.opened.then(() => answer("Done."));
      },
    });
    async function losingTheFirst(url, request) {
      if (request.headers.get("x-stainless-retry-count") !== "0") retried.open();
      const cut = new AbortController();
      const response = fetch(url, { ...request, signal: cut.signal });
      if (request.headers.get("x-stainless-retry-count") === "0") asked.opened.then(() => cut.abort());
      return response;
    }
    const { completions } = clientWith(shop.key, { fetch: losingTheFirst }).chat;
    const { choices } = await completions.create({ model: shop.name, messages: [user("Pay.")] });
    expect(choices[0].message.content).toBe("Done.");
    expect(await shop.runs()).toHaveLength(1);

    const keyed = { headers: { "Idempotency-Key": "one" } };
    const [first, second] = await Promise.all([1, 2].map(() => shop.complete([user("Pay.")], {}, keyed)));
    expect(second.id).toBe(first.id);
    const conflict = await shop.complete([user("Other.")], {}, keyed).catch((error) => error);
    expect([conflict.status, conflict.headers.get("x-should-retry")]).toEqual([409, "false"]);
    expect(await shop.runs()).toHaveLength(2);
  });

  test.each([
    ["a command", { protocol: "command" }, `${FINISHING}One \\ud83d`, '\\ude00 two"}}}'],
    ["plain text", {}, "One ", "😀 two"],
  ])("get the answer in %s while it is being written, from an agent with tools", async (_, agent, first, second) => {
    const seen = createGate();
    const shop = await published({ agent, tools: PAY, script: [inTwoParts(first, seen.opened, second)] });
    const pieces = [];
    const stream = shop.stream([user("Count.")]).on("content.delta", ({ delta }) => {
      pieces.push(delta);
      if (delta) seen.open();
    });
    expect(await stream.finalContent()).toBe("One 😀 two");
    expect(pieces.filter(Boolean)).toEqual(["One ", "😀 two"]);
  });

  test("get no thoughts and no unfit answer in a stream, which opens before the model has replied", async () => {
    const begun = createGate();
    const thinking = await published({
      tools: { look: {} },
      script: [() => begun.opened.then(() => ({ ...call("look"), answer: "I will look." })), answer("Found.")],
    });
    const stream = thinking.stream([user("Find.")], { stream_options: { include_usage: true } });
    expect(await stream.on("chunk", begun.open).finalChatCompletion()).toMatchObject({
      choices: [{ message: { content: "I will look.\n\nFound." }, finish_reason: "stop" }],
      usage: { total_tokens: 220 },
    });

    const agent = { protocol: "command", outputSchema: { type: "integer" } };
    const typed = await published({ agent, script: [answer("Seven"), answer("7")] });
    expect(await typed.stream([user("Count.")]).finalContent()).toBe("7");
    const musing = await published({ script: [raw("<think>Private.</think>Yes.")] });
    expect(await musing.stream([user("Well?")]).finalContent()).toBe("Yes.");
  });

  test("are told when streamed text broke off, and then get the whole answer", async () => {
    const seen = createGate();
    const script = [inTwoParts(`${FINISHING}A long`, seen.opened, "", "length"), answer("Short.")];
    const shop = await published({ agent: { protocol: "command" }, script });
    const stream = shop.stream([user("Tell.")]).on("content.delta", ({ delta }) => delta && seen.open());
    expect(await stream.finalContent()).toMatch(/^A long\s+\[The text above broke off.*\]\s+Short\.$/);
  });

  test("go on with the agent's tool results, also from an edited message, but never with someone else's", async () => {
    let tickets = 0;
    const desk = await published({
      tools: { open: {} },
      backend: () => ({ ticket: `T-${++tickets}` }),
      script: ({ json }) => (json.messages.at(-1).content.startsWith("Open") ? call("open") : answer("Done.")),
    });
    const opened = [user("Open one."), assistant("Done.")];
    await desk.stream(opened.slice(0, 1)).finalContent();
    await desk.say([{ role: "system", content: "It is noon." }, ...opened, user("Second.")]);
    expect(desk.lastPrompt()).toContain("T-1");
    expect(new Set((await desk.runs()).map(({ conversation }) => conversation)).size).toBe(1);

    await desk.say([...opened, user("Edited.")]);
    await desk.say([...opened, user("Edited."), assistant("Done.\n"), user("Third.")]);
    expect(desk.lastPrompt()).toMatch(/T-1.*Edited.*Third/);
    expect(desk.lastPrompt()).not.toContain("Second");

    const again = [...opened, user("Close it.")];
    const onlyText = expect.stringMatching(/^(?!.*T-\d).*Open one.*Done.*Close it/);
    await clientWith(await reins.keyOf("chat")).chat.completions.create({ model: desk.name, messages: again });
    expect(desk.lastPrompt()).toEqual(onlyText);
    await desk.say(opened.slice(0, 1), { user: "ann" });
    await desk.say(again, { user: "ann" });
    expect(desk.lastPrompt()).toContain("T-2");
    await desk.say(opened.slice(0, 1));
    await desk.say(again);
    expect(desk.lastPrompt()).toEqual(onlyText);
  });

  test.each(["native", "command"])("can bring a history, which is cut to the window (%s)", async (protocol) => {
    const shop = await published({ agent: { protocol }, model: { contextWindow: 8000 }, script: () => answer("Yes.") });
    const sent = () => shop.model.requests.at(-1).json.messages.slice(1);
    const told = protocol === "native" ? "Noted." : expect.stringContaining('"body":{"answer":"Noted."}');
    const history = [assistant("Welcome."), user("I am Ann."), user("From Oslo."), assistant("Noted.")];
    await shop.say([...history, user("Ready?")]);
    await shop.say([...history, user("Ready?"), assistant("Yes."), user("Go.")]);
    expect(sent().map(({ role }) => role[0])).toEqual([..."uauauau"]);
    expect(sent().slice(2, 4)).toMatchObject([user("I am Ann.\n\nFrom Oslo."), assistant(told)]);

    const { reins: standing } = await shop.complete([user("word ".repeat(20_000)), ...history, user("Ready?")]);
    expect(sent()).toMatchObject([user("I am Ann.\n\nFrom Oslo."), assistant(told), { role: "user" }]);
    expect((await reins.api("GET", `/runs/${standing.run}/steps/0/request`)).messages.slice(1)).toEqual(sent());
  });

  test("are told that a run waits, and a repeated request fetches its answer without starting anything", async () => {
    const shop = await published({
      agent: { protocol: "command" },
      tools: PAY,
      backend: () => ({ receipt: "R-9" }),
      script: [call("pay", { to: "tool-input" }), answer("Paid."), answer("You are welcome.")],
    });
    const messages = [user("Pay."), assistant(await shop.stream([user("Pay.")]).finalContent()), user("Pay.")];
    const [{ id }] = await shop.runs();
    expect(messages[1].content).toMatch(new RegExp(`waiting for a person.*run ${id}\\.$`));
    expect(await shop.complete(messages.slice(1))).toMatchObject({
      choices: [{ message: messages[1] }],
      reins: { run: id, status: "waiting" },
    });

    await approve(id);
    const stranger = clientWith(await reins.keyOf("admin")).chat.completions;
    expect((await stranger.create({ model: shop.name, messages })).choices[0].message.content).toContain("another key");
    expect(await shop.say(messages)).toBe("Paid.");
    expect(await shop.runs()).toHaveLength(1);
    expect(await shop.say([...messages, assistant("Paid."), user("Thanks.")])).toBe("You are welcome.");
    expect(shop.lastPrompt()).toContain("R-9");
    expect(shop.backend.requests).toHaveLength(1);
  });

  test("are told that another message is not passed on during the wait, and after it get both replies", async () => {
    const shop = await published({ tools: PAY, script: [call("pay"), answer("Paid."), answer("It is sunny.")] });
    const messages = [user("Pay."), assistant(await shop.say([user("Pay.")])), user("And the weather?")];
    expect(await shop.say(messages)).toMatch(/^Your message was not passed on.*waiting for a person/s);
    await approve((await shop.runs())[0].id);
    expect(await shop.say(messages)).toBe("Paid.\n\nIt is sunny.");
    expect(shop.lastPrompt()).toMatch(/Paid\..*And the weather/);
  });

  test("can go on after the run that they waited for was stopped", async () => {
    const shop = await published({ tools: PAY, script: [call("pay"), answer("Hello.")] });
    const messages = [user("Pay."), assistant(await shop.say([user("Pay.")])), user("Pay.")];
    await reins.api("POST", `/runs/${(await shop.runs())[0].id}/cancel`, {});
    const outcome = await shop.say(messages);
    expect(outcome).toContain("stopped");
    expect(await shop.say([...messages, assistant(outcome), user("Hi.")])).toBe("Hello.");
  });
});

describe.each([
  ["legacy", /^2025/],
  ["auto", /^2026/],
])("MCP clients that negotiate in %s mode", (mode, generation) => {
  async function connect(key) {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const requestInit = { headers: { authorization: `Bearer ${key}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${reins.url}/mcp`), { requestInit }));
    onTestFinished(() => client.close());
    expect(client.getNegotiatedProtocolVersion()).toMatch(generation);
    return {
      tools: async () => (await client.listTools()).tools,
      use: (name, input) => client.callTool({ name, arguments: input }),
    };
  }

  test("get a tool for each published agent that their key may use, whatever its name", async () => {
    const shop = await published({ agent: { description: "Knows the shop." }, script: () => answer("Hello.") });
    const names = ["注文", "配送", "get_outcome", "constructor"];
    for (const to of [...names, "Unpublished"]) {
      await reins.api("POST", `/agents/${shop.name}/duplicate`, { to });
      onTestFinished(() => reins.api("DELETE", `/agents/${encodeURIComponent(to)}`));
    }
    for (const name of names) await reins.publish(name);
    const [limited, any] = [await connect(shop.key), await connect(await reins.keyOf("chat"))];
    expect(await limited.tools()).toMatchObject([
      { name: shop.name, description: expect.stringContaining("Knows the shop.") },
      { name: "get_outcome" },
    ]);
    const tools = await any.tools();
    expect(JSON.stringify(tools)).not.toMatch(/You help|Unpublished/);
    for (const agent of names) {
      const { name } = tools.find(({ title }) => title === agent);
      expect(name).toMatch(/^[\w-]{1,64}$/);
      const { structuredContent } = await any.use(name, { message: "Hi." });
      expect(await reins.api("GET", `/runs/${structuredContent.run}`)).toMatchObject({ agent, via: "mcp", version: 1 });
      await expect(limited.use(name, { message: "Hi." })).rejects.toThrow("not found");
    }
    await expect(connect("wrong")).rejects.toThrow();
  });

  test("wait for a person or a slow agent, go on in their own conversations only, and get failures as results", async () => {
    const slow = createGate();
    const shop = await published({
      tools: PAY,
      backend: () => ({ receipt: "R-9" }),
      script: [call("pay", { to: "tool-input" }), answer("Paid."), () => slow.opened],
    });
    const [mine, theirs] = [await connect(shop.key), await connect(await reins.keyOf("admin"))];
    const refused = (text) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });
    const waiting = await mine.use(shop.name, { message: "Pay." });
    const { run, conversation } = waiting.structuredContent;
    expect(waiting).toMatchObject({
      isError: false,
      content: [{ text: expect.stringContaining("waiting for a person") }, { text: expect.stringContaining(run) }],
    });
    expect(await mine.use(shop.name, { message: "Well?", conversation })).toMatchObject(refused("get_outcome"));
    expect(await mine.use(shop.name, { message: " " })).toMatchObject(refused("The message is empty"));

    await approve(run);
    const outcome = await mine.use("get_outcome", { run });
    expect(outcome.structuredContent).toEqual({ status: "succeeded", text: "Paid.", run, conversation });
    expect(JSON.stringify([waiting, outcome])).not.toMatch(/tool-input|R-9/);
    expect(await theirs.use("get_outcome", { run })).toMatchObject(refused("no run"));
    expect(await theirs.use(shop.name, { message: "Hi.", conversation })).toMatchObject(
      refused("no such conversation"),
    );

    const working = (await mine.use(shop.name, { message: "More.", conversation, waitSeconds: 0 })).structuredContent;
    expect(["queued", "running"]).toContain(working.status);
    slow.open(answer("Here."));
    expect((await mine.use("get_outcome", { run: working.run })).content[0].text).toBe("Here.");
    expect(shop.lastPrompt()).toContain("R-9");

    expect(await mine.use(shop.name, { message: "Again." })).toMatchObject({
      isError: true,
      structuredContent: { status: "failed", text: "The agent could not finish." },
    });
  });
});
