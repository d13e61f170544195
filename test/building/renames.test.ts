// Names can be changed and used again, so data must belong to an id and never to a name.
import OpenAI from "openai";
import { expect, test } from "vitest";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();
const done = answer("Done.");
const as = (key) => (method, path, body) => reins.request(method, path, body, key);

test("an agent inherits nothing from a deleted agent with the same name", async () => {
  const { name, run } = await scenario({ tools: { pay: { method: "POST" } }, script: [done, call("pay")] });
  await reins.publish(name);
  const chatter = as(await reins.keyOf("chat"));
  await chatter("POST", `/chat/${name}/turns`, { input: "Hi.", wait: true });
  const waiting = await run();
  await reins.api("DELETE", `/agents/${name}`);
  await reins.api("PUT", `/agents/${name}`, { role: "", model: name, tags: {} });
  await reins.publish(name);

  const limited = as(await reins.keyOf("operator", { agent: name }));
  const decision = { callId: waiting.pending[0].callId, decision: "approve" };
  expect((await reins.api("GET", `/runs?agent=${name}`)).items).toEqual([]);
  expect((await chatter("GET", `/chat/${name}/conversations`)).body.items).toEqual([]);
  expect((await limited("GET", `/runs/${waiting.id}`)).status).toBe(404);
  expect((await limited("POST", `/runs/${waiting.id}/decisions`, decision)).status).toBe(404);
});

test("a conversation that a caller named is theirs alone, and keeps its context", async () => {
  const { name: agent, model } = await scenario({ script: () => done });
  await reins.publish(agent);
  const [ann, bob] = [as(await reins.keyOf("operator")), as(await reins.keyOf("operator"))];
  const say = (caller, input, context = undefined) =>
    caller("POST", "/runs", { agent, input, conversation: "1001", context, wait: true });

  await say(ann, "Ann's secret.", { customer: "alice" });
  expect((await say(bob, "Hello.")).body.conversation).toBe("1001");
  expect(model.requests[1].body).not.toContain("secret");
  await say(ann, "More.");
  expect(model.requests[2].body).toContain("secret");
  expect(await say(ann, "Mine?", { customer: "bob" })).toMatchObject({
    status: 409,
    text: expect.stringContaining("customer"),
  });
});

test("a renamed agent still answers to its old name, until another takes that", async () => {
  const { name, model } = await scenario({ script: () => done });
  await reins.publish(name);
  const key = await reins.keyOf("chat");
  const first = (await as(key)("POST", `/chat/${name}/turns`, { input: "First.", wait: true })).body;
  await reins.api("POST", `/agents/${name}/rename`, { to: "Renamed" });

  const { completions } = new OpenAI({ baseURL: `${reins.url}/v1`, apiKey: key }).chat;
  const completion = await completions.create({ model: name, messages: [{ role: "user", content: "Hi." }] });
  expect([completion.choices[0].message.content, (await reins.run(name)).agent]).toEqual(["Done.", "Renamed"]);
  await as(key)("POST", `/chat/${name}/turns`, { input: "Second.", conversation: first.conversation, wait: true });
  expect(model.requests.at(-1).body).toMatch(/First.*Second/);

  await reins.api("PUT", `/agents/${name}`, { role: "", model: name, tags: {} });
  expect((await reins.run(name)).agent).toBe(name);
});

test("a renamed tool keeps its runs and figures, and asks under its new name", async () => {
  const { name: agent, run } = await scenario({
    tools: { old_pay: { method: "POST" } },
    script: [call("old_pay"), done, call("new_pay"), done, call("old_pay")],
  });
  await reins.publish(agent);
  await reins.decide(await run(), "approve");
  await reins.api("POST", "/tools/old_pay/rename", { to: "new_pay" });
  await reins.decide(await run(), "approve");
  expect((await reins.api("GET", "/runs?tool=new_pay")).items).toHaveLength(2);
  expect((await reins.api("GET", `/stats/tools?agent=${agent}`)).items).toMatchObject([{ name: "new_pay", runs: 2 }]);
  expect((await run("Go.", { version: "published" })).pending[0].text).toContain("new_pay");
});

test("a chat outlives its first run", async () => {
  const { name } = await scenario({ script: () => done });
  await reins.publish(name);
  const send = (more) => reins.api("POST", `/chat/${name}/turns`, { wait: true, ...more });
  const { id, conversation } = await send({ input: "First." });
  await send({ input: "Second.", conversation });
  await reins.api("DELETE", `/runs/${id}`);
  expect((await reins.api("GET", `/chat/${name}/conversations`)).items).toMatchObject([{ id: conversation }]);
  expect((await reins.api("GET", `/chat/${name}/conversations/${conversation}`)).turns).toMatchObject([
    { input: "Second." },
  ]);
});

test("a deletion says what goes with an agent, and which versions go on calling a tool", async () => {
  const { name, run } = await scenario({ tools: { wire: { method: "POST" } }, script: [call("wire")] });
  await reins.publish(name);
  await reins.api("PUT", `/agents/${name}/chat-link`, {});
  await reins.api("PUT", `/agents/${name}/triggers/hook`, { kind: "webhook" });
  await run();
  const consequences = async (path) => JSON.stringify(await reins.api("GET", `${path}/deletion`));
  expect(await consequences(`/agents/${name}`)).toMatch(/1 published version.*chat link.*webhook hook.*1 run waiting/);
  expect(await consequences("/tools/wire")).toContain(`go on calling it: version 1 of ${name}`);
});
