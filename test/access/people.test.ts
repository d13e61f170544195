import { expect, test } from "vitest";
import { openRequest } from "../support/open-request";
import { answer, call } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

// Behind a proxy, so that each browser can have an address, and so a limit, of its own.
const { reins, scenario, stored } = sharedServer({ env: { REINS_PROXIES: "loopback" } });

const PASSWORD = "a long password";

let browsers = 0;

/** A client that keeps its cookie. Each request resolves to the response's status and body. */
function browser() {
  const headers = { origin: reins.url, "content-type": "application/json", "x-forwarded-for": `10.0.0.${++browsers}` };
  async function send(method, path, body = undefined) {
    const request = { method, headers, body: JSON.stringify(body), redirect: "manual" };
    const response = await fetch(new URL(path, `${reins.url}/api/v1/`), request);
    const [cookie] = response.headers.getSetCookie();
    if (cookie) headers.cookie = cookie.split(";")[0];
    return { status: response.status, ...(await response.json().catch(() => ({}))) };
  }
  return Object.assign(send, { headers });
}

const tokenOf = ({ link }) => new URL(link).hash.slice(1);
const invite = (role, more = {}) => reins.api("POST", "/invitations", { role, ...more });
const redeem = (send, link, more) =>
  send("POST", "/api/auth/join", { token: tokenOf(link), password: PASSWORD, ...more });
const signIn = (email, password, send = browser()) => send("POST", "/api/auth/sign-in/email", { email, password });

async function member(name, role, email = `${name}@example.com`) {
  const send = browser();
  await redeem(send, await invite(role), { name, email });
  return { send, id: (await send("GET", "me")).userId };
}

async function owner() {
  const send = browser();
  await send("GET", reins.output().match(/\S+token=\S+/)[0]);
  return send;
}

test("an invitation works once, even when raced, and not after it is revoked or has expired", async () => {
  const invitation = await invite("operator", { note: "For the desk" });
  const token = tokenOf(invitation);
  expect(invitation.link).toBe(`${reins.url}/join#${token}`);
  expect(await browser()("POST", "/api/auth/invitation", { token })).toEqual({ status: 200, role: "operator" });
  expect(await redeem(browser(), invitation, { name: "X", email: "OWNER@reins.local" })).toMatchObject({
    status: 409,
    message: "Someone else already signs in as owner@reins.local.",
  });
  expect(await redeem(browser(), invitation, { name: "X/Y", email: "x@example.com", password: "x" })).toMatchObject({
    status: 400,
    message: "Password: Use at least 10 characters. Name: A name cannot hold slashes or control characters.",
  });
  expect((await redeem(browser(), invitation)).status).toBe(400);

  const racers = ["a", "b", "c"].map((name) =>
    redeem(browser(), invitation, { name, email: `${name}@example.com`, role: "admin" }),
  );
  expect((await Promise.all(racers)).map(({ status }) => status).sort()).toEqual([200, 404, 404]);
  expect((await reins.api("GET", "/people")).items).toMatchObject([{ role: "operator" }]);

  const [revoked, expired] = [await invite("admin"), await invite("admin", { hours: 1e-9 })];
  expect((await reins.api("GET", "/invitations")).items.map(({ id }) => id)).toEqual([revoked.id]);
  await reins.api("DELETE", `/invitations/${revoked.id}`);
  for (const dead of [revoked, expired])
    expect((await redeem(browser(), dead, { name: "X", email: "x@example.com" })).status).toBe(404);
  expect(await stored()).not.toContain(token);
});

test("a role changes at once, removal ends sessions, and an admin always remains", async () => {
  const first = await owner();
  const { send, id } = await member("ada", "admin");
  const backDoor = await send("POST", "invitations", { role: "admin" });
  await first("PUT", `people/${id}/role`, { role: "operator" });
  expect([(await send("GET", "tools")).status, (await send("GET", "runs")).status]).toEqual([403, 200]);
  expect((await redeem(browser(), backDoor, { name: "X", email: "x@example.com" })).status).toBe(404);
  expect((await first("PUT", "people/owner/role", { role: "chat" })).error.message).toContain("the last admin");
  expect((await first("DELETE", "people/owner")).status).toBe(409);

  await first("PUT", `people/${id}/role`, { role: "admin" });
  const demotions = ["owner", id].map((each) => reins.request("PUT", `/people/${each}/role`, { role: "chat" }));
  expect((await Promise.all(demotions)).map(({ status }) => status).sort()).toEqual([200, 409]);

  await reins.api("PUT", `/people/${id}/role`, { role: "admin" });
  await reins.api("PUT", "/people/owner/role", { role: "chat" });
  expect((await (await owner())("GET", "me")).role).toBe("admin");
  await send("DELETE", "people/owner");
  expect((await first("GET", "me")).status).toBe(401);
  expect((await (await owner())("GET", "me")).role).toBe("admin");
});

test("a reset link sets a password and ends sessions; changing one asks for the present one", async () => {
  const { send, id } = await member("bo", "chat");
  const email = "bo@example.com";
  const resetLink = () => reins.api("POST", `/people/${id}/reset-links`, {});
  const [replaced, link, fresh] = [await resetLink(), await resetLink(), browser()];
  expect((await redeem(fresh, replaced)).status).toBe(404);
  expect((await redeem(fresh, link, { password: "the second one", email: "other@example.com" })).status).toBe(200);
  expect((await send("GET", "me")).status).toBe(401);
  expect(await fresh("GET", "me")).toMatchObject({ email, role: "chat", asksForPassword: true });
  expect((await signIn(email, PASSWORD)).status).toBe(401);
  expect((await signIn(email, "the second one", send)).status).toBe(200);

  const change = (more) => fresh("PUT", "me/password", { email, password: "the third one", ...more });
  expect((await change()).error.message).toContain("present password");
  expect((await change({ currentPassword: PASSWORD })).error.message).toBe("That is not your present password.");
  expect((await change({ currentPassword: "the second one" })).status).toBe(200);
  expect([(await send("GET", "me")).status, (await fresh("GET", "me")).status]).toEqual([401, 200]);

  const byLink = await owner();
  const setOwn = (email) => byLink("PUT", "me/password", { email, password: PASSWORD });
  expect((await setOwn("boss@example.com")).status).toBe(200);
  expect((await setOwn("BO@example.com")).error.message).toBe(`Someone else already signs in as ${email}.`);
});

test("the eleventh attempt to join in a minute is refused", async () => {
  const send = browser();
  const attempts = Array.from({ length: 11 }, () => redeem(send, { link: `${reins.url}/join#guess` }));
  expect((await Promise.all(attempts)).map(({ status }) => status).sort()).toEqual([...Array(10).fill(404), 429]);
});

test("the audit log records edits, publishing, decisions and joins, and holds no secret", async () => {
  const { name, run } = await scenario({
    connection: { auth: { type: "bearer", token: "hush-token" } },
    model: { apiKey: "hush-key" },
    agent: { role: "A hush-prompt." },
    tools: { pay: { method: "POST" } },
    script: [call("pay", { card: "hush-card" }), answer("Paid.")],
  });
  const { send, id } = await member("cy", "operator");
  for (const _ of [1, 2]) await reins.publish(name);
  const { id: runId, pending } = await run();
  await send("POST", `runs/${runId}/decisions`, { callId: pending[0].callId, decision: "approve", wait: true });
  await reins.request("DELETE", `/models/${name}`);
  const secrets = [tokenOf(await invite("chat")), await reins.keyOf("chat"), PASSWORD, "hush"];

  const entries = async (query) => (await reins.api("GET", `/audit?${query}`)).items;
  expect(await entries(`target=${name}`)).toMatchObject([
    { actor: "cy", action: "runs.decide", details: { id: runId, tool: "pay", decision: "approve" } },
    { actor: "REINS_ADMIN_KEY", action: "versions.publish", details: { version: 1 } },
    { action: "agents.save", details: { revision: 1 } },
    { action: "connections.save" },
    { action: "models.save" },
  ]);
  expect(await entries(`actorId=user:${id}&action=people`)).toMatchObject([
    { action: "people.join", details: { role: "operator", email: "cy@example.com" } },
  ]);
  await reins.api("POST", "/samples", { name: "not-understood" });
  expect(await entries("action=workspace")).toMatchObject([{ action: "workspace.addSamples", target: null }]);
  expect(await entries("to=2000-01-01T00:00:00Z")).toEqual([]);

  const all = await entries("limit=1000");
  const { next } = await reins.api("GET", "/audit?limit=2");
  expect(await entries(`limit=2&cursor=${next}`)).toEqual(all.slice(2, 4));
  for (const secret of secrets) expect(JSON.stringify(all)).not.toContain(secret);
});

test.each([
  ["removal", ({ id }) => reins.api("DELETE", `/people/${id}`)],
  ["demotion", ({ id }) => reins.api("PUT", `/people/${id}/role`, { role: "chat" })],
  ["sign-out", ({ send }) => send("POST", "/api/auth/sign-out", {})],
  ["reset", async ({ id }) => redeem(browser(), await reins.api("POST", `/people/${id}/reset-links`, {}))],
])("a person's open stream ends with their %s", async (how, endAccess) => {
  const { run } = await scenario({ tools: { pay: { method: "POST" } }, script: [call("pay"), answer("Paid.")] });
  const [person, waiting] = [await member(how, "operator"), await run()];
  const stream = openRequest(`${reins.url}/api/v1/runs/${waiting.id}/events`, person.send.headers);
  expect((await stream.response).status).toBe(200);
  await endAccess(person);
  await reins.decide(waiting, "approve");
  expect(await stream.ending).toBe("cut off");
});

test("a page that was made for one person cannot act with the next one's cookie", async () => {
  const [first, next] = [await member("di", "builder"), await member("ed", "builder")];
  next.send.headers["x-reins-person"] = first.id;
  expect((await next.send("GET", "agents")).error.message).toContain("Someone else has signed in");
  next.send.headers["x-reins-person"] = next.id;
  expect((await next.send("GET", "agents")).status).toBe(200);
});

test("a person's keys, and the keys and links that those made, can be revoked with their role", async () => {
  await owner();
  const { send, id } = await member("flo", "admin");
  const make = (name, role) => send("POST", "keys", { name, role });
  const [deploy, desk, handedOver] = [
    await make("deploy", "admin"),
    await make("desk", "chat"),
    await make("x", "admin"),
  ];
  const byKey = async (path, body) => (await reins.request("POST", path, body, deploy.key)).body;
  const [spare, backDoor] = [await byKey("/keys", { name: "spare" }), await byKey("/invitations", { role: "admin" })];
  const replaced = await reins.api("POST", `/keys/${handedOver.id}/replace`);
  const working = () =>
    Promise.all(
      [deploy, spare, desk, replaced].map(
        async ({ key }) => (await reins.request("GET", "/me", undefined, key)).status === 200,
      ),
    );
  const listed = async (query = "") =>
    (await reins.api("GET", `/people/${id}/keys${query}`)).items.map(({ name }) => name);
  expect([await listed(), await listed("?above=operator")]).toEqual([
    ["deploy", "desk", "spare"],
    ["deploy", "spare"],
  ]);
  expect((await reins.api("GET", "/keys")).items.find((key) => key.id === desk.id).by).toBe("flo");

  await reins.api("PUT", `/people/${id}/role`, { role: "builder" });
  expect(await working()).toEqual([true, true, true, true]);
  await reins.api("PUT", `/people/${id}/role`, { role: "operator", revokeKeys: true });
  expect(await working()).toEqual([false, false, true, true]);
  expect((await redeem(browser(), backDoor, { name: "X", email: "x@example.com" })).status).toBe(404);
  await reins.api("DELETE", `/people/${id}?revokeKeys=true`);
  expect(await working()).toEqual([false, false, false, true]);
  expect((await reins.api("GET", "/audit?action=people.remove")).items[0].details.revoked).toEqual(["desk"]);
});

test("the audit log tells two people of one name apart, and where a trial sent its change", async () => {
  const { name, backend } = await scenario({ tools: { look: {} } });
  const sams = [await member("Sam", "builder", "one@example.com"), await member("Sam", "builder", "two@example.com")];
  const action = { kind: "http", connection: name, method: "DELETE", path: "/orders/{id}" };
  const draft = {
    description: "Looks.",
    inputSchema: { properties: { id: { type: "string" } }, required: ["id"] },
    action,
  };
  await sams[0].send("POST", "tools/look/try", { draft, body: { id: "hush-order" } });
  await sams[1].send("POST", "tools/look/try", {});
  await reins.api("DELETE", `/people/${sams[0].id}`);

  const { items } = await reins.api("GET", "/audit?action=tools.try");
  const sent = { connection: name, origin: backend.url, status: 200 };
  expect(items).toMatchObject([
    { actorEmail: "two@example.com", details: { ...sent, request: "GET /look", effect: "read", unsaved: false } },
    {
      actorEmail: "one@example.com",
      details: { ...sent, request: "DELETE /orders/{id}", effect: "change", unsaved: true },
    },
  ]);
  expect(JSON.stringify(items)).not.toContain("hush");
});
