import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createGate } from "../support/gate";
import { never } from "../support/loopback";
import { bearer, openRequest } from "../support/open-request";
import { query } from "../support/postgres";
import { newProject, withKey } from "../support/projects";
import { ADMIN_KEY, startReins } from "../support/reins";
import { createScenario, resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { createCluster } from "./cluster";

let [cluster, a, b, worker] = [];
beforeAll(async () => {
  cluster = await createCluster();
  [a, b, worker] = await Promise.all([cluster.server(), cluster.server(), cluster.worker()]);
});
afterAll(() => cluster.stop());

async function scenario(setUp) {
  const created = await createScenario(a, setUp);
  onTestFinished(created.stop);
  return created;
}

const done = answer("Done.");
const statusesOf = (responses) => responses.map(({ status }) => status).sort();
const onBoth = (...request) => Promise.all([a, b, a, b].map((server) => server.request(...request)));

test("processes that start together migrate once, add the samples once, and each serves them to itself", async () => {
  expect(await query(cluster.database.url, 'SELECT max(number) = count(*) AS once FROM "Migration"')).toEqual([
    { once: true },
  ]);
  expect((await b.api("GET", "/agents")).items.map(({ revision }) => revision)).toEqual([1, 1]);
  expect((await b.run("BookingAgent", "Book an hour with Lynne tomorrow at 10.")).status).toBe("waiting");
});

test("a worker answers about its health and nothing else, and needs PostgreSQL and the same key", async () => {
  expect((await fetch(`${worker.url}/api/health`)).status).toBe(200);
  expect((await worker.request("GET", "/agents")).body.error.message).toContain("This is a worker");
  await expect(startReins({ command: "worker" })).rejects.toThrow("needs PostgreSQL");
  await expect(cluster.worker({ REINS_SECRET: "" })).rejects.toThrow("set REINS_SECRET too");
  await expect(cluster.worker({ REINS_SECRET: "another key altogether" })).rejects.toThrow("not the one");
});

test("an edit holds at once everywhere, and of edits that race for one revision, one wins", async () => {
  const { name, model } = await scenario({ script: () => done });
  const path = `/agents/${name}`;
  for (const [i, [writer, reader]] of [
    [a, b],
    [b, a],
    [a, b],
  ].entries()) {
    await writer.api("PUT", path, { role: `Role ${i}.`, model: name, tags: {} });
    await reader.run(name);
    expect(model.requests.at(-1).json.messages[0].content).toContain(`Role ${i}.`);
  }
  const { revision } = await a.api("GET", path);
  expect(statusesOf(await onBoth("PUT", path, { role: "Raced.", model: name, tags: {}, revision }))).toEqual([
    200, 409, 409, 409,
  ]);
  await Promise.all([a, b, a, b].map((server, i) => server.api("POST", `${path}/duplicate`, { to: `copy-${i}` })));
  await a.api("POST", "/agents/copy-0/rename", { to: "copy-9" });
  await b.api("DELETE", "/agents/copy-1");
  const [first, second] = await onBoth("GET", "/agents");
  expect(first.body).toEqual(second.body);
  expect(first.body.items.map((agent) => agent.name).filter((name) => name.startsWith("copy"))).toEqual([
    "copy-2",
    "copy-3",
    "copy-9",
  ]);
});

test("tokens and steps reach a watcher on any server as they happen, also one that comes late", async () => {
  const [rest, long] = [createGate(), "🙂\u0001".repeat(3000)];
  const send = (response, choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  async function slowly(_, response) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    send(response, { delta: { content: long } });
    await rest.opened;
    send(response, { delta: { content: "!" }, finish_reason: "stop" });
    response.end();
  }
  const stage = await scenario({ tools: { look: {} }, script: [call("look"), slowly] });
  const { id } = await stage.run("Go.", { wait: false });

  async function follow(server) {
    const response = await fetch(`${server.url}/api/v1/runs/${id}/events`, {
      headers: { authorization: `Bearer ${ADMIN_KEY}` },
    });
    let received = "";
    const ended = (async () => {
      for await (const text of response.body.pipeThrough(new TextDecoderStream())) received += text;
    })();
    const updates = () => [...received.matchAll(/^data: (.*)\n\n/gm)].map(([, data]) => JSON.parse(data));
    await expect
      .poll(() =>
        updates()
          .map(({ delta }) => delta?.text ?? "")
          .join(""),
      )
      .toBe(long);
    return () => ended.then(updates);
  }
  const watchers = [await follow(a), await follow(b)];
  rest.open();
  for (const updates of watchers) {
    expect((await updates()).flatMap(({ event }) => event?.type ?? []).join(" ")).toBe(
      "started taken-up model-replied call-started call-finished model-replied ended",
    );
  }
});

test("Stop reaches a worker: it drops a model call, and lets a change finish", async () => {
  let dropped = false;
  const hanging = await scenario({
    script: (_, response) =>
      void response.on("close", () => {
        dropped = true;
      }),
  });
  const asking = await hanging.run("Go.", { wait: false });
  await expect.poll(() => hanging.model.requests).toHaveLength(1);
  expect((await b.api("POST", `/runs/${asking.id}/cancel`)).status).toBe("cancelled");
  await expect.poll(() => dropped).toBe(true);

  const payment = createGate();
  const stage = await scenario({
    tools: { pay: { method: "POST", confirm: false } },
    script: [call("pay")],
    backend: () => payment.opened,
  });
  const paying = await stage.run("Go.", { wait: false });
  await expect.poll(() => stage.backend.requests).toHaveLength(1);
  const stopped = b.api("POST", `/runs/${paying.id}/cancel`);
  await expect.poll(async () => (await a.request("GET", `/runs/${paying.id}/export`)).text).toContain("stop-requested");
  payment.open({ paid: true });
  expect((await stopped).status).toBe("cancelled");
  expect(resultsOf(await stopped)).toEqual([{ isError: false, content: '{"paid":true}' }]);
});

test("of decisions, turns and repeated requests that race on two servers, one counts", async () => {
  const stage = await scenario({ tools: { pay: { method: "POST" } }, script: [call("pay"), done, done, never] });
  const { id, pending, conversation } = await stage.run();
  const decision = { callId: pending[0].callId, decision: "approve", wait: true };
  expect(statusesOf(await onBoth("POST", `/runs/${id}/decisions`, decision))).toEqual([200, 409, 409, 409]);
  expect(stage.backend.requests).toHaveLength(1);

  const start = { agent: stage.name, input: "More.", conversation };
  const repeats = await onBoth("POST", "/runs", { ...start, idempotencyKey: "once", wait: true });
  expect(new Set(repeats.map(({ body }) => `${body.id} ${body.output}`))).toEqual(
    new Set([`${repeats[0].body.id} Done.`]),
  );
  expect(statusesOf(await onBoth("POST", "/runs", start))).toEqual([200, 409, 409, 409]);
});

test("a session, a revoked key and the sign-in limit hold on every server", async () => {
  const [cookie] = (await fetch(a.cli("link"), { redirect: "manual" })).headers.getSetCookie()[0].split(";");
  expect((await fetch(`${b.url}/api/v1/me`, { headers: { cookie } })).status).toBe(200);

  const { id, key } = await a.api("POST", "/keys", { name: "brief" });
  expect((await b.request("GET", "/me", undefined, key)).status).toBe(200);
  await a.api("DELETE", `/keys/${id}`);
  expect((await b.request("GET", "/me", undefined, key)).status).toBe(401);

  const attempt = ({ url }) =>
    fetch(`${url}/api/auth/sign-in/email`, {
      method: "POST",
      headers: { "content-type": "application/json", origin: url },
      body: '{"email":"owner@example.com","password":"not the password"}',
    });
  const attempts = await Promise.all(Array.from({ length: 12 }, (_, n) => attempt(n % 2 ? a : b)));
  expect(statusesOf(attempts)).toEqual([...Array(10).fill(401), 429, 429]);
});

test("a stream on one server is cut off when its key is revoked on another", async () => {
  const { run } = await scenario({ tools: { pay: { method: "POST" } }, script: [call("pay")] });
  const { id, key } = await a.api("POST", "/keys", { name: "Watcher", role: "operator" });
  const stream = openRequest(`${b.url}/api/v1/runs/${(await run()).id}/events`, bearer(key));
  expect((await stream.response).status).toBe(200);
  await a.api("DELETE", `/keys/${id}`);
  expect(await stream.ending).toBe("cut off");
});

test("a project, and taking back a share, apply at once on every server", async () => {
  const [onA, onB] = [await newProject(a, "Second"), withKey(b).in("Second")];
  await a.api("PUT", "/connections/Lent", { kind: "http", baseUrl: "https://lent.example" });
  await b.api("PUT", "/connections/Lent/sharing", { projects: ["Second"] });
  expect((await onA.request("GET", "/connections/Lent")).status).toBe(200);
  await a.api("PUT", "/connections/Lent/sharing", { projects: [] });
  expect((await onB.request("GET", "/connections/Lent")).status).toBe(404);
  await b.api("DELETE", "/projects/Second");
  expect((await onA.request("GET", "/connections")).status).toBe(404);
});

test("an evaluation that one server runs can be followed and stopped on another", async () => {
  const { name } = await scenario({ script: [done, never] });
  await a.api("PUT", `/agents/${name}/tests/greets`, { input: "Hi." });
  const { id } = await a.api("POST", `/agents/${name}/evaluations`, { kind: "tests", repeats: 100, concurrency: 1 });
  await expect
    .poll(() => b.api("GET", `/evaluations/${id}`))
    .toMatchObject({ status: "running", outcomes: [{ problems: [] }] });
  expect(await b.api("POST", `/evaluations/${id}/cancel`)).toMatchObject({ status: "stopped", outcomes: [{}] });
  const { items } = await b.api("GET", `/runs?kind=test&agent=${name}`);
  expect(items.map(({ status }) => status)).toEqual(["cancelled", "succeeded"]);
});
