import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { createClient } from "../../lib/api/client";
import { answerReader } from "../../lib/engine/replies/answer-so-far";
import { createGate } from "../support/gate";
import { inputs } from "../support/scenario";
import { answer, call, calls } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer({ env: { REINS_PROXIES: "loopback" } });
const done = answer("Done.");
const refund = { method: "POST", inputSchema: inputs({ amount: { type: "number" } }) };

const keyFor = (url) => `${url.split("/").at(-1)}.${randomBytes(16).toString("hex")}`;

/** The chat operations, for one caller and one agent. */
function chatOf(key, agent) {
  const { chat } = createClient(`${reins.url}/api/v1`, key);
  return {
    key,
    agents: () => chat.agents({}),
    send: (input = "Go.", more = {}) => chat.send({ agent, input, wait: true, ...more }),
    list: (more = {}) => chat.conversations({ agent, ...more }),
    read: ({ conversation }) => chat.conversation({ agent, id: conversation }),
    follow: ({ id }) => chat.follow({ agent, id }),
    stop: ({ id }) => chat.stop({ agent, id }),
    decide: ({ id }, { callId, seq }, more = {}) =>
      chat.decide({ agent, id, callId, seq, decision: "approve", wait: true, ...more }),
  };
}

async function linked({ link = {}, ...setUp }) {
  const stage = await scenario(setUp);
  const path = `/agents/${stage.name}/chat-link`;
  await reins.publish(stage.name);
  const { url } = await reins.api("PUT", path, link);
  const newVisitor = () => chatOf(keyFor(url), stage.name);
  return { ...stage, path, url, newVisitor, visitor: newVisitor() };
}

const shownOf = (agent, text) =>
  answerReader({ promptVersion: 2, tools: [{}], ...agent })({ step: 0, attempt: 0, text });
const refused = (request, code) => expect(request).rejects.toMatchObject({ code });
const runOf = ({ id }) => reins.api("GET", `/runs/${id}`);

async function rest(stream) {
  const updates = [];
  for await (const update of stream) updates.push(update);
  return updates;
}

async function until(stream, isWanted) {
  for (;;) {
    const { value } = await stream.next();
    if (isWanted(value)) return value;
  }
}

test("a visitor gets progress and a streamed answer from the published version, and nothing else", async () => {
  const [looked, finished] = [createGate(), createGate()];
  async function slowly(_, response) {
    const write = (content, finish_reason = undefined) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const character of '{"thoughts":{"plan":"SECRET"},"command":{"name":"Finish","body":{"answer":"It is\\n')
      write(character);
    await finished.opened;
    write('here."}}}', "stop");
    response.end();
  }
  const { name, visitor, model } = await linked({
    agent: { protocol: "command", role: "SECRET role", description: "Finds orders.", suggestions: ["Where?"] },
    tools: { findOrder: { inputSchema: inputs({ answer: { type: "string" } }) } },
    script: [call("SECRET_tool"), call("findOrder", { answer: "SECRET" }), slowly],
    backend: () => looked.opened,
  });
  await reins.api("PUT", `/agents/${name}`, { role: "A draft.", model: name, tags: {}, description: "A draft." });
  expect(await visitor.agents()).toEqual({ items: [{ name, description: "Finds orders.", suggestions: ["Where?"] }] });

  const turn = await visitor.send("Where?", { wait: false });
  const [stream, copy] = [await visitor.follow(turn), rest(await visitor.follow(turn))];
  expect((await until(stream, (update) => update.turn.activities.length)).turn.activities).toEqual(["find order"]);
  looked.open({ shelf: "SECRET" });
  expect(await until(stream, (update) => update.writing?.text === "\n")).toEqual({ writing: { from: 5, text: "\n" } });
  finished.open();
  expect((await rest(stream)).at(-1).turn).toMatchObject({ status: "succeeded", answer: "It is\nhere." });

  expect(JSON.stringify([await copy, await visitor.read(turn), await visitor.list()])).not.toMatch(/secret/i);
  expect(model.requests[0].body).toContain("SECRET role");
  expect(await runOf(turn)).toMatchObject({ via: "chat", version: 1 });
  await refused(visitor.send("Go.", { version: "draft" }), "invalid_input");
  for (const path of [`/runs/${turn.id}`, `/runs/${turn.id}/events`, `/agents/${name}`, "/me"])
    expect((await reins.request("GET", path, undefined, visitor.key)).status).toBe(403);
});

test.each([
  ['```json\n{"thoughts": {}, "command": {"name": "AskUser", "body": {"question": "Wh\\u00e9n\\u00', "Whén"],
  ['{"thoughts": {"answer": "a thought', ""],
  ['{"thoughts": {"command": {"name": "Finish", "body": {"answer": "a thought', ""],
  ['{"command": {"name": "Finish", "body": {"answer": "an example', ""],
  ['<think>{"thoughts": {}, "command": {"name": "Finish", "body": {"answer": "a draft', ""],
  ['{"thoughts": {}, "command": {"body": {"answer": "an input', ""],
  ['{"thoughts": {}, "command": {"name": "Finish", "body": {"question": "a stray', ""],
])("of the reply %s, a visitor is shown %j", (reply, shown) =>
  expect(shownOf({ protocol: "command" }, reply)).toBe(shown),
);

test.each([
  ["I will look. <tool_ca", "I will look. "],
  ['Looking. <tool_call>{"name":"SECRET"', "Looking. "],
  ['{"name":"SECRET","arguments":{', ""],
  ["<think>SECRET", ""],
  ["1 < 2, so yes", "1 < 2, so yes"],
])("of the native reply %s, a visitor is shown %j", (reply, shown) =>
  expect(shownOf({ protocol: "native" }, reply)).toBe(shown),
);

test("a version with the first prompt, which asked for reasons beside calls, answers whole", () => {
  expect(answerReader({ protocol: "native", promptVersion: 1, tools: [{}] })).toBeUndefined();
});

test("text beside a native call and the cause of a failure are kept from a visitor", async () => {
  const followed = createGate();
  const aside = '{"thoughts":{},"command":{"name":"Finish","body":{"answer":"SECRET"}}}';
  const { visitor } = await linked({
    tools: { look: {} },
    script: [() => followed.opened, (_, response) => void response.writeHead(401).end("SECRET key")],
  });
  const turn = await visitor.send("Go.", { wait: false });
  const stream = await visitor.follow(turn);
  followed.open({ ...call("look"), answer: aside });
  const updates = await rest(stream);
  expect(updates.at(-1).turn.problem).toBe("Something went wrong before the answer was ready.");
  expect(JSON.stringify(updates)).not.toMatch(/SECRET|127\.0/);
  expect(await runOf(turn)).toMatchObject({
    steps: [{ thoughts: { text: aside } }],
    error: { message: expect.stringContaining("SECRET") },
  });
});

test("only the person who started a conversation can use it, whatever role others have", async () => {
  const { name, visitor, newVisitor, model, run } = await linked({
    tools: { refund: { ...refund, confirmedBy: "visitor" } },
    script: [done, done, call("refund", { amount: 1 }), done, done],
  });
  const older = await visitor.send("Older");
  const first = await visitor.send("First");
  const second = await visitor.send("Second", { conversation: first.conversation });
  expect(model.requests[2].body).toMatch(/First.*Second/);
  expect((await visitor.read(first)).turns).toEqual([first, second]);
  const page = await visitor.list({ limit: 1 });
  expect(page.items).toMatchObject([{ id: first.conversation, title: "First" }]);
  expect(await visitor.list({ cursor: page.next })).toEqual({
    items: [expect.objectContaining({ id: older.conversation })],
  });

  const member = chatOf(await reins.keyOf("chat"), name);
  await run("Not in the chat");
  for (const other of [newVisitor(), member, chatOf(reins.settings.REINS_ADMIN_KEY, name)]) {
    expect((await other.list()).items).toEqual([]);
    for (const attempt of [other.read, other.follow, other.stop]) await refused(attempt(second), "not_found");
    await refused(other.decide(second, second.questions[0]), "not_found");
    await refused(other.send("Mine now.", { conversation: older.conversation }), "not_found");
  }
  expect(await visitor.stop(second)).toMatchObject({ status: "cancelled", questions: [] });
  expect((await member.send()).answer).toBe("Done.");

  const other = await linked({});
  await refused(chatOf(visitor.key, other.name).send(), "not_found");
});

test("the visitor confirms only the tools that say so, and the turn goes on once staff have decided", async () => {
  const { name, visitor, backend } = await linked({
    tools: { book: { ...refund, confirmedBy: "visitor" }, refund },
    script: [calls(call("book", { amount: 1 }), call("refund", { amount: 9876 })), done],
  });
  const turn = await visitor.send();
  expect(turn).toMatchObject({ waitsForStaff: true, questions: [{ command: { name: "book" } }] });
  expect(JSON.stringify(turn)).not.toMatch(/refund|:9876/);

  await reins.api("PUT", "/tools/refund", { ...(await reins.api("GET", "/tools/refund")), confirmedBy: "visitor" });
  await reins.publish(name);
  await refused(visitor.decide(turn, (await runOf(turn)).pending[1]), "conflict");
  await refused(visitor.decide(turn, turn.questions[0], { body: { amount: "all" } }), "invalid_input");
  await refused(visitor.decide(turn, turn.questions[0], { note: "x".repeat(2001) }), "invalid_input");
  await visitor.decide(turn, turn.questions[0], { body: { amount: 2 } });
  expect(backend.requests.map(({ json }) => json)).toEqual([{ amount: 2 }]);

  const stream = await visitor.follow(turn);
  await reins.decide(await runOf(turn), "approve");
  const updates = await rest(stream);
  expect(updates[0].turn).toMatchObject({ status: "waiting", waitsForStaff: true, questions: [] });
  expect(updates.at(-1).turn).toMatchObject({ answer: "Done.", waitsForStaff: false });
});

test("an inner agent's tool sets who confirms it, an unknown outcome is for staff, and its tokens count", async () => {
  const inner = await scenario({
    tools: { pay: { ...refund, confirmedBy: "visitor" }, repay: refund },
    script: [call("repay", { amount: 1 }), call("pay", { amount: 1 }), done],
    backend: (_, response) => void response.destroy(),
  });
  const action = { kind: "agent", agent: inner.name };
  const { visitor, path } = await linked({
    tools: { delegate: { action, confirmedBy: "visitor" } },
    script: [call("delegate", { input: "Pay." }), done],
  });
  const turn = await visitor.send();
  expect(turn).toMatchObject({ waitsForStaff: true, questions: [] });
  await reins.decide(await runOf(turn), "deny");
  const [{ questions }] = (await visitor.read(turn)).turns;
  expect(questions).toMatchObject([{ command: { name: "pay" } }]);

  expect(await visitor.decide(turn, questions[0])).toMatchObject({ waitsForStaff: true, questions: [] });
  const run = await runOf(turn);
  expect(run.pending[0].reason).toBe("outcome-unknown");
  for (const question of [questions[0], run.pending[0]]) await refused(visitor.decide(turn, question), "conflict");
  await reins.decide(run, "deny");
  expect((await reins.api("GET", path)).today).toEqual({ messages: 1, tokens: 5 * 110, dollars: 0, unpriced: 2 });
});

test("a link is off until it is turned on, and ends when it is replaced or revoked, or nothing is published", async () => {
  const { name } = await scenario({});
  const path = `/agents/${name}/chat-link`;
  const works = async (url, key = keyFor(url)) => (await reins.request("GET", "/chat", undefined, key)).status === 200;
  expect(await reins.api("GET", path)).not.toHaveProperty("url");
  expect((await reins.request("POST", `${path}/replace`)).status).toBe(404);

  const { url } = await reins.api("PUT", path, {});
  expect(await works(url)).toBe(false);
  await reins.publish(name);
  expect([await works(url), await works(url, keyFor(url).slice(0, -1))]).toEqual([true, false]);
  expect((await reins.api("PUT", path, { messagesPerDay: 7 })).url).toBe(url);

  const replaced = await reins.api("POST", `${path}/replace`);
  expect([await works(url), await works(replaced.url), replaced.settings.messagesPerDay]).toEqual([false, true, 7]);
  await reins.api("DELETE", `/agents/${name}/versions`);
  expect(await works(replaced.url)).toBe(false);
  await reins.publish(name);
  expect(await works(replaced.url)).toBe(true);
  await reins.api("DELETE", path);
  expect(await works(replaced.url)).toBe(false);
});

test("only a link's page can be framed, and only by the listed sites", async () => {
  const { url, path, name } = await linked({});
  const headersOf = async (url) => Object.fromEntries((await fetch(url)).headers);
  expect(await headersOf(url)).toMatchObject({ "x-frame-options": "DENY" });
  for (const origin of [
    "*",
    "https://*.a.test",
    "https://a.test/page",
    "https://a.test;b",
    "https://u@a.test",
    "a.test",
  ])
    expect((await reins.request("PUT", path, { origins: [origin] })).status, origin).toBe(400);

  await reins.api("PUT", path, { origins: ["https://Bücher.test/", "http://a.test:8080"] });
  const headers = await headersOf(url);
  expect(headers["content-security-policy"]).toMatch(/ancestors https:\/\/xn--bcher-kva.test http:\/\/a.test:8080$/);
  expect(headers).not.toHaveProperty("x-frame-options");
  expect((await headersOf(`${reins.url}/chat/${name}`))["content-security-policy"]).toMatch(/ancestors 'none'$/);
});

test("new identities do not get round the limit per minute, and people who are signed in have none", async () => {
  const { name, url, visitor } = await linked({ script: () => done, link: { messagesPerMinute: 1, messageLength: 5 } });
  await expect(visitor.send("123456")).rejects.toThrow("at most 5 characters");
  const statuses = [];
  for (const address of ["192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8::2"]) {
    const headers = { authorization: `Bearer ${keyFor(url)}`, "x-forwarded-for": address };
    const request = { method: "POST", headers, body: '{"input":"Hi","wait":true}' };
    statuses.push((await fetch(`${reins.url}/api/v1/chat/${name}/turns`, request)).status);
  }
  expect(statuses).toEqual([200, 429, 200, 200, 429]);
  const member = chatOf(await reins.keyOf("chat", { agent: name }), name);
  for (const input of ["123456", "1234567"]) expect((await member.send(input)).answer).toBe("Done.");
});

test.each([{ messagesPerDay: 2 }, { tokensPerDay: 200 }, { dollarsPerDay: 0.2 }])(
  "with %j, the third message is refused before it costs anything",
  async (link) => {
    const prices = { input: 1000, output: 1000 };
    const { newVisitor, model, path, run } = await linked({ script: () => done, model: { prices }, link });
    await run("The builder's own runs do not count.");
    for (const _ of [1, 2]) await newVisitor().send();
    await expect(newVisitor().send()).rejects.toThrow("reached its limit for today");
    expect(model.requests).toHaveLength(3);
    expect((await reins.api("GET", path)).today).toEqual({ messages: 2, tokens: 220, dollars: 0.22, unpriced: 0 });
  },
);

test("neither parallel messages nor parallel approvals start more runs than the link allows", async () => {
  const gate = createGate();
  const { visitor } = await linked({
    tools: { book: { ...refund, confirmedBy: "visitor" } },
    script: [call("book", { amount: 1 }), () => gate.opened, () => gate.opened, done],
    link: { runsAtOnce: 2, messagesPerMinute: 100 },
  });
  const waiting = await visitor.send();
  const sent = await Promise.allSettled(Array.from({ length: 8 }, () => visitor.send("Go.", { wait: false })));
  const started = sent.flatMap(({ value }) => value ?? []);
  expect(started).toHaveLength(2);
  await refused(visitor.decide(waiting, waiting.questions[0]), "too_many_requests");
  gate.open(done);
  for (const turn of started) await rest(await visitor.follow(turn));
  expect((await visitor.decide(waiting, waiting.questions[0])).answer).toBe("Done.");
});

test("a message that is sent again after a lost response asks for one refund", async () => {
  const { name, visitor } = await linked({ tools: { refund }, script: () => call("refund", { amount: 5 }) });
  const send = () => visitor.send("Refund.", { idempotencyKey: "first" });
  expect((await send()).id).toBe((await send()).id);
  expect((await reins.api("GET", `/runs?agent=${name}`)).items).toHaveLength(1);
});

test("a visitor's form hides the descriptions that are meant for the model, and a failure afterwards says which changes were made", async () => {
  const inputSchema = inputs({ order_no: { type: "string", description: "SECRET hint", examples: ["SECRET"] } });
  const { visitor } = await linked({
    tools: { refund_order: { method: "POST", inputSchema, confirmedBy: "visitor" } },
    script: [call("refund_order", { order_no: "A" })],
  });
  const turn = await visitor.send();
  expect(turn.questions).toMatchObject([{ text: "Refund order?" }]);
  expect(turn.questions[0].inputSchema.properties).toEqual({ order_no: { type: "string", title: "Order no" } });
  expect(await visitor.decide(turn, turn.questions[0])).toMatchObject({
    status: "failed",
    changes: [{ what: "refund order", certain: true }],
  });
});
