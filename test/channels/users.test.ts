import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { SignJWT, UnsecuredJWT } from "jose";
import { describe, expect, inject, test } from "vitest";
import { SIGNING_SNIPPETS, signedFrameSnippet } from "../../components/channels/chat/embed-snippets";
import { createClient } from "../../lib/api/client";
import { createGate } from "../support/gate";
import { never } from "../support/loopback";
import { inputs, resultsOf } from "../support/scenario";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario, stored } = sharedServer();

const PYTHON = process.env.REINS_TEST_PYTHON ?? "python3";
const hasPyJwt = spawnSync(PYTHON, ["-c", "import jwt"]).status === 0;

const PASSWORD = "a long password";
const text = { type: "string" };
const orders = { inputSchema: inputs({ customer: text }), bindings: { customer: { user: "id" } } };

/** Calls the tool once for each message, and tries to choose the customer itself. */
const calling = (tool) => (request) =>
  request.json.messages.at(-1).role === "user" ? call(tool, { customer: "someone-else" }) : answer("Done.");
const replying = () => answer("Done.");

const clientOf = (key, headers = undefined) => createClient(`${reins.url}/api/v1`, key, headers && (() => headers));
const refused = (request, code, message = "") =>
  expect(request).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
const userOf = async ({ id }) => (await reins.api("GET", `/runs/${id}`)).user;

async function newPerson(role) {
  const { link } = await reins.api("POST", "/invitations", { role });
  const email = `${role}-${randomBytes(4).toString("hex")}@example.com`;
  const joined = await fetch(`${reins.url}/api/auth/join`, {
    method: "POST",
    headers: { origin: reins.url, "content-type": "application/json" },
    body: JSON.stringify({ token: new URL(link).hash.slice(1), name: "Pat", email, password: PASSWORD }),
  });
  const cookie = joined.headers.getSetCookie()[0].split(";")[0];
  const { id } = (await reins.api("GET", "/people")).items.find((person) => person.email === email);
  return { id, email, api: clientOf(undefined, { cookie, origin: reins.url }) };
}

const sign = (secret, claims, alg = "HS256") =>
  new SignJWT({ exp: Math.floor(Date.now() / 1000) + 600, ...claims })
    .setProtectedHeader({ alg })
    .sign(Buffer.from(secret));

async function signedLink({ link = {}, ...setUp }) {
  const stage = await scenario(setUp);
  const path = `/agents/${stage.name}/chat-link`;
  await reins.publish(stage.name);
  const { url } = await reins.api("PUT", path, link);
  const { secret } = await reins.api("POST", `${path}/secret`, {});
  const withToken = (token) => clientOf(`${url.split("/").at(-1)}.${token}`).chat;
  const as = async (sub, more = {}) => withToken(await sign(secret, { sub, ...more }));
  const send = (chat, more = {}) => chat.send({ agent: stage.name, input: "Go.", wait: true, ...more });
  return { ...stage, agent: stage.name, path, secret, withToken, as, send };
}

describe("whom a run acts for", () => {
  test("a key vouches for a user, whose id the model can neither see nor change", async () => {
    const { run, backend, model, name } = await scenario({ tools: { orders }, script: calling("orders") });
    const ann = { id: "ann-1", name: "Ann", email: "ann@example.com", attributes: { plan: "gold" } };
    expect((await run("Go.", { user: ann })).user).toEqual({ ...ann, issuer: "key:admin" });
    expect(backend.requests.map(({ url }) => url)).toEqual(["/orders?customer=ann-1"]);
    expect(model.requests.map(({ body }) => body).join()).not.toContain("ann-1");

    expect(resultsOf(await run())[0].content).toContain("the run has no user");
    for (const user of [{ id: "" }, { id: 7 }, { id: "a\0" }, { id: "owner", issuer: "reins" }])
      expect((await reins.request("POST", "/runs", { agent: name, input: "Go.", user })).status).toBe(400);
  });

  test("a person is their own user in the chat and the playground, and only a builder can make one up", async () => {
    const { name: agent, backend } = await scenario({ tools: { orders }, script: calling("orders") });
    await reins.publish(agent);
    const [operator, builder] = [await newPerson("operator"), await newPerson("builder")];
    const message = { agent, input: "Go.", wait: true };
    const own = { issuer: "reins", id: operator.id, name: "Pat", attributes: { groups: [] } };

    const turn = await operator.api.chat.send(message);
    expect([await userOf(turn), (await operator.api.runs.start(message)).user]).toEqual([own, own]);
    await refused(operator.api.runs.start({ ...message, user: { id: "ann" } }), "forbidden", "builder role");

    const posing = { ...message, user: { id: operator.id } };
    expect((await builder.api.runs.start(posing)).user).toEqual({ issuer: "test", id: operator.id });
    for (const api of [builder.api, clientOf(await reins.keyOf("operator"))]) {
      for (const request of [message, posing])
        await refused(api.runs.start({ ...request, conversation: turn.conversation }), "forbidden", "another user");
    }

    await builder.api.tools.try({ name: "orders" });
    await builder.api.tools.try({ name: "orders", user: { id: "made-up" } });
    expect(backend.requests.slice(-2).map(({ url }) => url.split("=")[1])).toEqual([builder.id, "made-up"]);
  });

  test("an address that a person typed is theirs for tools only once an admin has verified it", async () => {
    const payslip = { inputSchema: inputs({ of: text }), bindings: { of: { user: "email" } } };
    const { name: agent, backend } = await scenario({
      tools: { payslip },
      script: () => call("payslip", {}),
      agent: { maxSteps: 1 },
    });
    await reins.publish(agent);
    const { id, email, api } = await newPerson("operator");
    const asked = async () => JSON.stringify(await api.runs.start({ agent, input: "Go.", wait: true }));
    const verify = (email) => reins.request("PUT", `/people/${id}/verified-email`, { email });
    const changeTo = (email) => api.account.setPassword({ email, password: PASSWORD, currentPassword: PASSWORD });

    expect(await asked()).toContain("theirs is not verified");
    expect((await verify(email)).status).toBe(200);
    await changeTo(email);
    await asked();

    await changeTo(`boss-${email}`);
    expect((await verify(email)).status).toBe(409);
    expect(await asked()).toContain("theirs is not verified");
    expect(backend.requests.map(({ url }) => decodeURIComponent(url))).toEqual([`/payslip?of=${email}`]);
  });

  test("two users behind one key share no conversation, by id, by name or by idempotency key", async () => {
    const { run, model, name: agent } = await scenario({ script: replying });
    const [ann, bob] = [{ user: { id: "ann" } }, { user: { id: "bob" } }];
    const start = async (more) => (await reins.request("POST", "/runs", { agent, input: "Hi.", ...more })).status;
    const { conversation } = await run("Ann's first.", ann);
    expect([await start({ ...bob, conversation }), await start({ conversation })]).toEqual([403, 403]);
    expect(await start({ ...ann, conversation: (await run()).conversation })).toBe(403);

    const sentFor = async (input, more) => (await run(input, more)) && model.requests.at(-1).body;
    expect(await sentFor("More.", { ...ann, conversation })).toContain("Ann's first.");
    await run("Ann's own.", { ...ann, conversation: "main" });
    expect(await sentFor("Bob's own.", { ...bob, conversation: "main" })).not.toContain("Ann's own.");
    expect(await sentFor("More.", { ...ann, conversation: "main" })).toMatch(/^(?!.*Bob's own).*Ann's own/s);

    const once = { idempotencyKey: "once", wait: true };
    expect([await start({ ...ann, ...once }), await start({ ...bob, ...once })]).toEqual([200, 409]);
  });

  test("OpenAI's `user` is no user", async () => {
    const { name } = await scenario({ script: replying });
    await reins.publish(name);
    await fetch(`${reins.url}/v1/chat/completions`, {
      method: "POST",
      headers: { authorization: `Bearer ${await reins.keyOf("operator")}` },
      body: JSON.stringify({ model: name, user: "ann", messages: [{ role: "user", content: "Hi." }] }),
    });
    expect((await reins.api("GET", `/runs?agent=${name}`)).items).toMatchObject([{ via: "openai", user: null }]);
  });
});

describe("customers of a host site", () => {
  test("a customer's conversations follow them to any token, and nobody else reaches them", async () => {
    const plan = { inputSchema: inputs({ customer: text, plan: text }) };
    const { agent, as, send, withToken, backend } = await signedLink({
      tools: { plan: { ...plan, bindings: { customer: { user: "id" }, plan: { user: "attributes.plan" } } } },
      script: calling("plan"),
    });
    const details = { name: "Ann", attributes: { plan: "gold" } };
    const turn = await send(await as("ann", { ...details, email: null, iss: "reins" }));
    const { id, conversation } = turn;
    const issuer = `site:${(await reins.api("GET", `/agents/${agent}`)).id}`;
    expect(await userOf(turn)).toEqual({ issuer, id: "ann", ...details });
    expect(backend.requests[0].url).toBe("/plan?customer=ann&plan=gold");

    const phone = await as("ann", { ...details, name: "Ann Lee" });
    expect((await phone.conversations({ agent })).items).toMatchObject([{ id: conversation }]);
    expect((await send(phone, { conversation })).status).toBe("succeeded");

    const anonymous = withToken("a".repeat(32));
    for (const other of [await as("bob"), anonymous]) {
      expect((await other.conversations({ agent })).items).toEqual([]);
      await refused(other.conversation({ agent, id: conversation }), "not_found");
      await refused(other.follow({ agent, id }), "not_found");
      await refused(send(other, { conversation }), "not_found");
      await refused(send(other, { user: { id: "ann" } }), "invalid_input");
    }
    expect(await userOf(await send(anonymous))).toBeUndefined();
  });

  test("a bad token is refused with its cause", async () => {
    const { secret, withToken } = await signedLink({});
    const now = Math.floor(Date.now() / 1000);
    const [head, , signature] = (await sign(secret, { sub: "ann" })).split(".");
    const altered = [head, (await sign(secret, { sub: "bob" })).split(".")[1], signature].join(".");
    for (const [token, cause] of [
      [altered, "not signed with this link's secret"],
      [await sign((await signedLink({})).secret, { sub: "ann" }), "not signed with this link's secret"],
      [new UnsecuredJWT({ sub: "ann", exp: now + 60 }).encode(), "HS256"],
      [await sign(secret, { sub: "ann" }, "HS512"), "HS256"],
      [await sign(secret, { sub: "ann", exp: now - 1 }), "expired"],
      [await sign(secret, { sub: "ann", exp: undefined }), "exp: This field is needed"],
      [await sign(secret, { sub: "ann", exp: now + 7200 }), "at most 60 minutes"],
      [await sign(secret, { sub: "ann", nbf: now + 300 }), '"nbf"'],
      [await sign(secret, { sub: 42 }), "sub: Expected text"],
      [await sign(secret, { sub: "ann", attributes: { notes: "x".repeat(4000) } }), "4,000 characters"],
      ["a.b.c", "not a JWT"],
    ])
      await refused(withToken(token).agents({}), "unauthorized", cause);
  });

  test("the link's limits count customers, and the link can turn anonymous visitors away", async () => {
    const link = { signInRequired: true, messagesPerDay: 1 };
    const { as, send, withToken } = await signedLink({ link, script: replying });
    await refused(send(withToken("a".repeat(32))), "forbidden", "signed in");
    await send(await as("ann"));
    await refused(send(await as("bob")), "too_many_requests");
  });

  test("the secret is stored encrypted, ends open streams when replaced, and goes with its link or agent", async () => {
    const { agent, path, secret, as, send, withToken } = await signedLink({ script: never });
    expect((await stored()) + JSON.stringify(await reins.api("GET", path))).not.toContain(secret);
    const ann = await as("ann");
    const { id } = await send(ann, { wait: false });
    const stream = await ann.follow({ agent, id });

    const { secret: replaced } = await reins.api("POST", `${path}/secret`, {});
    await expect(async () => {
      for await (const _ of stream);
    }).rejects.toThrow();
    await refused(ann.agents({}), "unauthorized");
    const renewed = withToken(await sign(replaced, { sub: "ann" }));
    expect((await renewed.stop({ agent, id })).status).toBe("cancelled");

    await reins.api("DELETE", `${path}/secret`);
    await refused(renewed.agents({}), "unauthorized", "no signing secret");
    await reins.api("POST", `${path}/secret`, {});
    await reins.api("DELETE", path);
    expect((await reins.request("POST", `${path}/secret`, {})).status).toBe(404);
    expect((await reins.api("PUT", path, {})).hasSigningSecret).toBe(false);

    await reins.api("POST", `${path}/secret`, {});
    const setting = `signing-secret/${(await reins.api("GET", `/agents/${agent}`)).id}`;
    expect(await stored()).toContain(setting);
    await reins.api("DELETE", `/agents/${agent}`);
    if (inject("database") === "postgresql") expect(await stored()).not.toContain(setting);
  });

  const ANN = { id: 42, name: "Änn", email: "ann@example.com", plan: "gold" };

  async function checkSnippet(program, args) {
    const { secret, withToken, send } = await signedLink({ script: replying });
    const token = execFileSync(program, args, {
      env: { ...process.env, REINS_CHAT_SECRET: secret },
      encoding: "utf8",
      stdio: "pipe",
    });
    const { plan, ...details } = ANN;
    expect(await userOf(await send(withToken(token.trim())))).toMatchObject({
      ...details,
      id: "42",
      attributes: { plan },
    });
  }

  test("the Node snippet signs a token that is accepted", () =>
    checkSnippet(process.execPath, [
      "--input-type=module",
      "--eval",
      `${SIGNING_SNIPPETS.Node}\nconsole.log(await chatToken(${JSON.stringify(ANN)}));`,
    ]));

  test("the Python snippet signs a token that is accepted", ({ skip }) => {
    skip(!hasPyJwt, "Needs PyJWT, in python3 or in REINS_TEST_PYTHON.");
    const use = `import types\nprint(chat_token(types.SimpleNamespace(**${JSON.stringify(ANN)})))`;
    return checkSnippet(PYTHON, ["-c", `${SIGNING_SNIPPETS.Python}\n${use}`]);
  });

  test("the manual shows the same snippets as the screen", () => {
    const manual = readFileSync("docs/users.md", "utf8");
    for (const snippet of [...Object.values(SIGNING_SNIPPETS), signedFrameSnippet("https://reins.example.com/c/TOKEN")])
      expect(manual).toContain(snippet);
  });
});

test("publishing warns of each channel that cannot fill a binding, also in an inner agent", async () => {
  const inner = await scenario({ tools: { orders } });
  const { name } = await scenario({
    tools: {
      ask: { inputSchema: inputs({ input: text }), action: { kind: "agent", agent: inner.name } },
      plan: { inputSchema: inputs({ plan: text }), bindings: { plan: { user: "attributes.plan" } } },
    },
  });
  const path = `/agents/${name}`;
  const needsId = async () => (await reins.publish(name)).warnings.find((each) => each.includes("user's id"));
  const { warnings } = await reins.api("GET", `${path}/diff`);
  expect(warnings).toEqual([
    `plan needs the user's attribute "plan", and will fail for the chat for people who sign in to Reins.`,
  ]);
  expect(await reins.publish(name)).toEqual({ version: 1, warnings });

  expect((await reins.api("PUT", `${path}/chat-link`, {})).warnings).toHaveLength(2);
  expect(await needsId()).toBe(
    `${inner.name}'s orders needs the user's id, and will fail for the public link (it has no signing secret).`,
  );
  await reins.api("POST", `${path}/chat-link/secret`, {});
  expect(await needsId()).toContain("not signed in");
  await reins.api("PUT", `${path}/chat-link`, { signInRequired: true });
  expect(await needsId()).toBeUndefined();

  await reins.keyOf("chat", { agent: name });
  await reins.api("PUT", `${path}/triggers/Shop`, { kind: "webhook", timeZone: "UTC" });
  expect(await needsId()).toContain("OpenAI and MCP clients and the webhook Shop");
});

describe("everything about one user", () => {
  const download = async (path) =>
    (
      await fetch(`${reins.url}/api/v1${path}`, {
        headers: { authorization: `Bearer ${await reins.keyOf("operator")}` },
      })
    ).text();
  const listed = async (query) => (await reins.api("GET", `/runs?${new URLSearchParams(query)}`)).items;

  test("runs are found by id or email address, and the same id of two issuers is two users", async () => {
    const { agent, run, as, send } = await signedLink({ script: replying });
    const mine = await run("Go.", { user: { id: "c-9", name: "=Cy", email: "Cy@Example.com" } });
    await send(await as("c-9"));
    const cy = { issuer: "key:admin", id: "c-9", name: "=Cy", email: "cy@example.com" };
    expect(await listed({ user: "c-9" })).toHaveLength(2);
    expect(await listed({ user: "c-9", issuer: "key:admin" })).toMatchObject([{ id: mine.id, user: cy }]);
    expect(await listed({ user: "CY@example.com" })).toMatchObject([{ id: mine.id }]);
    expect(await download("/exports/runs?user=cy@example.com")).toContain(`key:admin,c-9,"'=Cy",cy@example.com`);
    expect((await reins.api("GET", "/users?user=c-9")).items).toMatchObject([
      { ...cy, runs: 1 },
      { origin: `Customer in the chat of ${agent}`, runs: 1 },
    ]);
  });

  test("one request exports it, and one erases it, and neither touches anyone else or names the user in the log", async () => {
    const inner = await scenario({
      tools: { orders: { ...orders, maxResultLength: 200 } },
      script: calling("orders"),
      backend: ({ url }) => ({ notes: `${url} `.repeat(100) }),
    });
    const asked = createGate();
    const { run, name } = await scenario({
      tools: {
        ask: { inputSchema: inputs({ input: text }), action: { kind: "agent", agent: inner.name }, confirm: false },
        refund: { method: "POST" },
      },
      script(request) {
        const { role, content } = request.json.messages.at(-1);
        if (role !== "user") return answer("Done.");
        if (content.includes("Hang")) return asked.open() ?? never();
        return content.includes("Refund") ? call("refund") : call("ask", { input: "Orders?" });
      },
    });
    const user = { id: "dee-4711", email: "dee@example.com" };
    const key = { issuer: "key:admin", id: user.id };
    const first = await run("Dee's question.", { user, conversation: "ticket", idempotencyKey: "dee" });
    const fork = await reins.api("POST", `/runs/${first.id}/forks`, { keep: 1, wait: true });
    const waiting = await run("Refund.", { user });
    const running = await run("Hang.", { user, wait: false });
    await asked.opened;
    const other = await run("Eve's question.", { user: { id: "eve" } });
    const kept = await reins.api("POST", `/runs/${first.id}/tests`, {});
    const testPath = `/agents/${name}/tests/${encodeURIComponent(kept.name)}`;
    expect((await reins.api("GET", testPath)).user).toEqual({ id: user.id, copiedFrom: "key:admin" });

    const exported = JSON.parse(await download(`/exports/user?${new URLSearchParams(key)}`));
    const { innerRun } = first.steps[0].calls[0];
    expect(exported.runs.map(({ id }) => id)).toEqual([first.id, innerRun, fork.id, waiting.id, running.id]);
    expect(exported.runs[0]).toMatchObject({ input: "Dee's question.", outcome: "Done.", conversation: "ticket" });
    expect(atob(exported.runs[1].files[0].base64)).toContain("customer=dee-4711");
    expect(exported.tests).toMatchObject([kept]);

    await reins.api("PUT", "/projects/Elsewhere", {});
    expect((await reins.api("POST", "/user-erasures?project=Elsewhere", key)).runs).toBe(0);
    const plan = await reins.api("POST", "/previews/user-erasure", key);
    expect(plan).toMatchObject({ runs: 5, unfinished: 2, conversations: 4, tests: [kept] });
    expect(await reins.api("POST", "/user-erasures", key)).toEqual(plan);
    for (const { id } of exported.runs) expect((await reins.request("GET", `/runs/${id}`)).status).toBe(404);
    expect(await listed({ user: "eve" })).toHaveLength(2);
    expect((await reins.api("GET", `/runs/${other.id}`)).output).toBe("Done.");

    expect(await reins.api("POST", "/user-erasures", { ...key, deleteTests: true })).toMatchObject({ runs: 0 });
    expect((await reins.request("GET", testPath)).status).toBe(404);
    // SQLite's files keep deleted bytes in their free pages.
    if (inject("database") === "postgresql") expect(await stored()).not.toMatch(/dee-4711|dee@example|ticket/);
    expect((await run("Hello again.", { user, idempotencyKey: "dee" })).status).toBe("succeeded");

    const entries = (await reins.api("GET", "/audit")).items.filter(({ action }) => action.startsWith("users."));
    expect(entries.map(({ action }) => action)).toEqual(expect.arrayContaining(["users.export", "users.erase"]));
    expect(new Set(entries.map(({ target }) => target))).toEqual(new Set([plan.reference]));
    expect(JSON.stringify(entries)).not.toContain("dee-4711");
  });

  test("a test runs as its test user", async () => {
    const { name, backend } = await scenario({ tools: { orders }, script: calling("orders") });
    await reins.api("PUT", `/agents/${name}/tests/Own`, { input: "Go.", user: { id: "fay" }, liveReads: true });
    await reins.api("POST", `/agents/${name}/evaluations`, { kind: "tests" });
    await expect.poll(() => backend.requests[0]?.url).toBe("/orders?customer=fay");
    expect(await listed({ user: "fay", kind: "test" })).toMatchObject([{ user: { issuer: "test" } }]);
  });
});
