import { expect, test } from "vitest";
import { createGate } from "../support/gate";
import { bearer, openRequest } from "../support/open-request";
import { ADMIN_KEY } from "../support/reins";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const PAY = { pay: { method: "POST" } };
const always = () => answer("Done.");

async function start(body, { key = ADMIN_KEY, header = undefined } = {}) {
  const response = await fetch(`${reins.url}/api/v1/runs`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, ...(header && { "idempotency-key": header }) },
    body: JSON.stringify({ input: "Go.", wait: true, ...body }),
  });
  return { ...(await response.json()), http: response.status };
}

const together = (count, request) => Promise.all(Array.from({ length: count }, (_, n) => request(n)));

test("a limited key runs, reads and decides for its own agent, also after a rename, and for no other", async () => {
  const own = await scenario({ tools: PAY, script: [call("pay"), answer("Paid.")] });
  const other = await scenario({ tools: { refund: { method: "POST" } }, script: [call("refund")] });
  for (const { name } of [own, other]) await reins.publish(name);
  const key = await reins.keyOf("operator", { agent: own.name });
  const ask = (method, path, body = undefined) => reins.request(method, path, body, key);
  const foreign = await other.run();

  const run = await start({ agent: own.name }, { key });
  expect(run).toMatchObject({ status: "waiting", version: 1, via: "api" });
  const approval = ({ pending }) => ({ callId: pending[0].callId, decision: "approve", wait: true });
  expect((await ask("POST", `/runs/${run.id}/decisions`, approval(run))).body.output).toBe("Paid.");
  for (const path of ["", "/brief", "/steps/0/request"]) {
    expect((await ask("GET", `/runs/${run.id}${path}`)).status).toBe(200);
    expect((await ask("GET", `/runs/${foreign.id}${path}`)).status).toBe(404);
  }
  for (const [method, path, body] of [
    ["GET", `/runs/${foreign.id}/events`],
    ["GET", `/runs/${foreign.id}?id=${run.id}`],
    ["POST", `/runs/${foreign.id}/decisions`, { ...approval(foreign), id: run.id }],
    ["POST", `/runs/${foreign.id}/cancel`, {}],
    ["POST", "/runs", { agent: other.name, input: "Go." }],
    ["GET", `/runs?agent=${other.name}`],
    ["GET", `/runs?agent=${own.name}&agent=${other.name}`],
  ])
    expect((await ask(method, path, body)).status, path).toBe(404);
  for (const path of ["/stats", "/stats/tools", "/exports/runs", `/agents/${own.name}/snapshots`])
    expect((await ask("GET", path)).status, path).toBe(403);
  expect((await start({ agent: own.name, version: "draft" }, { key })).http).toBe(403);
  expect((await start({ agent: own.name, conversation: foreign.conversation }, { key })).error.message).toBe(
    "That conversation is with another agent.",
  );
  expect((await ask("GET", `/runs?conversation=${foreign.conversation}`)).body.items).toEqual([]);
  expect(other.backend.requests).toEqual([]);

  await reins.api("POST", `/agents/${own.name}/rename`, { to: "Renamed" });
  expect((await ask("GET", "/runs")).body.items.map(({ id }) => id)).toEqual([run.id]);

  await reins.api("DELETE", "/agents/Renamed");
  await reins.api("POST", `/agents/${other.name}/duplicate`, { to: "Renamed" });
  expect((await ask("GET", "/runs")).body.error.message).toContain("has been deleted");
});

test("only chat and operator keys can be limited, and a replacement keeps the limit", async () => {
  const { name: agent } = await scenario({});
  const create = (fields) => reins.request("POST", "/keys", { name: "Shop", ...fields });
  expect((await create({ role: "builder", agent })).status).toBe(400);
  expect((await create({ role: "chat", agent: "Nobody" })).status).toBe(404);

  const { body: old } = await create({ role: "chat", agent });
  const fresh = await reins.api("POST", `/keys/${old.id}/replace`, {});
  expect(fresh).toMatchObject({ name: "Shop", role: "chat", agent });
  expect((await reins.request("GET", "/me", undefined, old.key)).status).toBe(401);
  expect((await reins.request("GET", "/me", undefined, fresh.key)).body).toEqual({
    name: "Shop",
    role: "chat",
    project: "Default",
  });
  const { text, body } = await reins.request("GET", "/keys");
  expect(body.items.filter(({ name }) => name === "Shop")).toHaveLength(1);
  expect(text).not.toContain(fresh.key);
  expect((await reins.request("POST", "/keys/none/replace", {})).status).toBe(404);
});

test("an idempotency key gives one run, as a header or a field, however many repeats come at once", async () => {
  const { name: agent, backend } = await scenario({
    tools: { pay: { method: "POST", confirm: false } },
    script: [call("pay"), answer("Paid.")],
  });
  const runs = await together(12, (n) =>
    n % 2 ? start({ agent }, { header: "order-1" }) : start({ agent, idempotencyKey: "order-1" }),
  );
  expect(runs).toMatchObject(Array(12).fill({ id: runs[0].id, output: "Paid." }));
  expect(await start({ agent, wait: false, tokens: { user: "renewed" } }, { header: "order-1" })).toEqual(runs[0]);
  expect(backend.requests).toHaveLength(1);

  expect(await start({ agent, input: "Other." }, { header: "order-1" })).toMatchObject({
    http: 409,
    error: { message: expect.stringContaining("different request") },
  });
});

test("an idempotency key is its caller's own, and outlasts a new version and a new secret", async () => {
  const { name: agent } = await scenario({ script: always });
  await reins.publish(agent);
  const { id, key: mine } = await reins.api("POST", "/keys", { name: "Mine", role: "operator" });
  const theirs = await reins.keyOf("operator");
  const first = await start({ agent }, { key: mine, header: "k" });
  expect(await start({ agent, input: "Other." }, { key: theirs, header: "k" })).toMatchObject({ input: "Other." });

  await reins.api("PUT", `/agents/${agent}`, { role: "You are new.", model: agent, tags: {} });
  await reins.publish(agent);
  const { key } = await reins.api("POST", `/keys/${id}/replace`, {});
  expect(await start({ agent }, { key, header: "k" })).toMatchObject({ id: first.id, version: 1 });
});

test("a repeat inside a conversation is the same turn: at once, while it waits, and after later turns", async () => {
  const { name: agent, model } = await scenario({
    tools: PAY,
    script: [answer("Hello."), call("pay"), answer("Paid."), answer("Bye.")],
  });
  const { conversation } = await start({ agent });
  const repeat = () => start({ agent, conversation, input: "Pay." }, { header: "turn-2" });
  const runs = await together(8, repeat);
  expect(runs).toMatchObject(Array(8).fill({ id: runs[0].id, status: "waiting" }));
  expect((await repeat()).id).toBe(runs[0].id);

  const next = () => start({ agent, conversation, input: "Thanks." }, { header: "turn-3" });
  expect((await next()).http).toBe(409);
  await reins.decide(runs[0], "approve");
  expect((await next()).output).toBe("Bye.");
  expect(await repeat()).toMatchObject({ id: runs[0].id, output: "Paid." });
  expect(model.requests).toHaveLength(4);
});

test.each([
  ["revoked", "DELETE", ""],
  ["replaced", "POST", "/replace"],
])("every stream and wait of a key that is %s is cut off, and another key's go on", async (_, method, path) => {
  const gate = createGate();
  const { name: agent, model } = await scenario({ script: () => gate.opened });
  await reins.publish(agent);
  const { id: keyId, key } = await reins.api("POST", "/keys", { name: "Ending", role: "operator" });
  const open = (path, body = undefined, as = key) => openRequest(reins.url + path, bearer(as), body);
  const { id } = (await reins.request("POST", `/chat/${agent}/turns`, { input: "Go." }, key)).body;
  const messages = [{ role: "user", content: "Go." }];
  const streams = [open(`/api/v1/runs/${id}/events`), open(`/api/v1/chat/${agent}/turns/${id}/events`)];
  const starting = [
    open("/api/v1/runs", { agent, input: "Go.", wait: true }),
    open("/v1/chat/completions", { model: agent, messages, stream: true }),
    open("/mcp", {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: agent, arguments: { message: "Go." } },
    }),
  ];
  const other = open(`/api/v1/runs/${id}/events`, undefined, ADMIN_KEY);
  await Promise.all([...streams, other].map(({ response }) => response));
  await expect.poll(() => model.requests.length).toBe(1 + starting.length);

  await reins.api(method, `/keys/${keyId}${path}`);
  gate.open(answer("The secret."));
  expect(await Promise.all([...streams, ...starting].map(({ ending }) => ending))).toEqual(Array(5).fill("cut off"));
  expect(await other.ending).toContain("The secret.");
});

test("a visitor's stream is cut off when the link is replaced", async () => {
  const gate = createGate();
  const { name } = await scenario({ script: () => gate.opened });
  await reins.publish(name);
  const { url } = await reins.api("PUT", `/agents/${name}/chat-link`, {});
  const key = `${url.split("/").at(-1)}.${"v".repeat(32)}`;
  const { id } = (await reins.request("POST", `/chat/${name}/turns`, { input: "Go." }, key)).body;
  const stream = openRequest(`${reins.url}/api/v1/chat/${name}/turns/${id}/events`, bearer(key));
  await stream.response;
  await reins.api("POST", `/agents/${name}/chat-link/replace`);
  gate.open(answer("The secret."));
  expect(await stream.ending).toBe("cut off");
});
