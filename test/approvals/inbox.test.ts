import { Webhook } from "standardwebhooks";
import { expect, inject, onTestFinished, test } from "vitest";
import { never, startLoopback, withStatus } from "../support/loopback";
import { ownServer } from "../support/own-server";
import { resultsOf } from "../support/scenario";
import { answer, call, calls } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

const MOMENT = 0.002;

let tools = 0;

/** An agent that asks to pay, and then answers. */
function payer({ confirm = "Pay it?", confirmedBy, ...agent } = {}) {
  const tool = `pay${++tools}`;
  const script = ({ json }) => (json.messages.at(-1).role === "tool" ? answer("Done.") : call(tool, { iban: "DE89" }));
  return { script, tools: { [tool]: { method: "POST", confirm, confirmedBy } }, agent };
}

const inbox = async (query = "", key = undefined) =>
  (await reins.request("GET", `/approvals?${query}`, undefined, key)).body;

async function ended(run, server = reins) {
  const read = () => server.api("GET", `/runs/${run.id}`);
  await expect.poll(async () => (await read()).status).toBe("succeeded");
  return read();
}

async function receiver(reply, server = reins) {
  const loopback = await startLoopback(reply);
  onTestFinished(async () => {
    loopback.stop();
    if (server === reins) await reins.api("DELETE", "/approvals/webhook");
  });
  return { ...loopback, ...(await server.api("PUT", "/approvals/webhook", { url: `${loopback.url}/T0/hidden?k=1` })) };
}

test("the inbox lists what waits across agents, oldest first, to operators and only for a limited key's own agent", async () => {
  const [a, b] = [await scenario(payer({ approvalMinutes: 30 })), await scenario(payer())];
  const [first, second, third] = [await a.run("First"), await b.run("Second"), await a.run("Third")];
  await b.run("Only waits for its next step", { byHand: true });
  const operator = await reins.keyOf("operator");
  const page = await inbox("limit=2", operator);
  expect(page.items).toMatchObject([
    {
      id: first.id,
      agent: a.name,
      input: "First",
      via: "api",
      by: { name: "REINS_ADMIN_KEY" },
      pending: first.pending,
    },
    { id: second.id },
  ]);
  const [{ askedAt, expiresAt, url, seq }] = page.items[0].pending;
  expect(Date.parse(expiresAt) - Date.parse(askedAt)).toBe(30 * 60_000);
  expect(url).toBe(`${reins.url}/approvals?run=${first.id}&seq=${seq}`);
  expect(page.items[1].pending[0].expiresAt).toBeUndefined();
  expect(await inbox(`cursor=${page.next}`)).toEqual({ items: [expect.objectContaining({ id: third.id })] });

  const limited = await reins.keyOf("operator", { agent: b.name });
  expect((await inbox("", limited)).items).toMatchObject([{ id: second.id }]);
  expect((await reins.request("GET", "/approvals/count", undefined, limited)).body).toEqual({ runs: 1 });
  expect((await reins.request("GET", `/approvals/runs/${first.id}`, undefined, limited)).status).toBe(404);
  expect((await inbox("", await reins.keyOf("chat"))).error.code).toBe("forbidden");

  await reins.decide(page.items[0], "approve");
  await reins.api("POST", `/runs/${second.id}/cancel`);
  expect((await inbox()).items).toMatchObject([{ id: third.id }]);
  expect(await reins.api("GET", "/approvals/count")).toEqual({ runs: 1 });
});

test("an approval request is listed while its run is still making another call", async () => {
  const { name, run } = await scenario({
    script: [calls(call("slow"), call("ask"))],
    backend: never,
    tools: { slow: {}, ask: { method: "POST" } },
  });
  const { id } = await run("Go.", { wait: false });
  await expect.poll(async () => (await inbox(`agent=${name}`)).items).toMatchObject([{ id, pending: [{}] }]);
  expect((await reins.api("GET", `/runs/${id}`)).status).toBe("running");
});

test("an expired approval request is denied, also when it is an inner agent's, and can no longer be approved", async () => {
  const inner = await scenario(payer({ approvalMinutes: MOMENT }));
  const outer = await scenario({
    script: [call("delegate", { input: "Pay." }), answer("It expired.")],
    tools: { delegate: { action: { kind: "agent", agent: inner.name } } },
  });
  const [direct, delegated] = [await inner.run(), await outer.run()];
  const expiresAt = (await reins.api("GET", `/approvals/runs/${direct.id}`)).pending[0]?.expiresAt;
  await expect.poll(() => Date.now()).toBeGreaterThan(Date.parse(expiresAt) || 0);
  await expect(reins.decide(direct, "approve")).rejects.toThrow("409");

  expect(resultsOf(await ended(direct))).toEqual([{ isError: true, content: expect.stringContaining("expired") }]);
  const decisions = (await reins.updates(direct.id)).filter(({ event }) => event?.type === "decided");
  expect(decisions).toMatchObject([{ event: { decision: "deny", by: "Expiry" } }]);
  await ended(delegated);
  expect(inner.backend.requests).toEqual([]);
});

test("a new approval request is announced with a signature and a link, until it arrives", async () => {
  const { name, run } = await scenario(payer({ confirm: "<!channel> @here [pay](https://example.com) & go?" }));
  const old = await run();
  const replies = [withStatus(500, {}), () => ({})];
  const slack = await receiver((...request) => (replies.shift() ?? (() => ({})))(...request));
  await run("A rehearsal", { faults: {} });
  const chat = await scenario(payer({ confirmedBy: "visitor" }));
  await reins.publish(chat.name);
  await reins.api("POST", `/chat/${chat.name}/turns`, { input: "I can answer this myself.", wait: true });
  await reins.api("POST", `/runs/${old.id}/forks`, { keep: 0, wait: true });
  const { id, pending } = await run("My private message");
  await expect.poll(() => slack.requests).toHaveLength(2);

  const [failed, { body, headers, url: path }] = slack.requests;
  expect([path, headers["webhook-id"]]).toEqual(["/T0/hidden?k=1", failed.headers["webhook-id"]]);
  const { text, ...fields } = new Webhook(slack.secret).verify(body, headers);
  const url = `${reins.url}/approvals?run=${id}&seq=${pending[0].seq}`;
  expect(fields).toMatchObject({ type: "approval.requested", data: { url, run: id, agent: name, via: "api" } });
  expect(text.replaceAll("\u200b", "_")).toBe(
    `${name} is waiting for a decision: &lt;!channel&gt; @_here [pay]_(https:_//example._com) &amp; go?\n<${url}|Open the form>`,
  );
  expect(body).not.toMatch(/DE89|private/);
  await expect
    .poll(() => reins.api("GET", "/approvals/webhook"))
    .toEqual({ origin: slack.url, last: { at: expect.any(String) }, retrying: 0 });
});

test("a test message shows the problem, without the secret address", async () => {
  const replies = ["no_service", "Cannot POST /T0/hidden"];
  await receiver((_, response) => void response.writeHead(404).end(replies.shift()));
  const problem = async () => (await reins.api("POST", "/approvals/webhook/test")).problem;
  expect(await problem()).toBe("The receiver answered 404 (no_service).");
  expect(await problem()).toBe("The receiver answered 404.");
  const shown = await reins.request("GET", "/approvals/webhook");
  expect(shown.body.last.problem).toContain("404");
  expect(shown.text + reins.output()).not.toMatch(/hidden|whsec/);
  for (const url of ["slack", "ftp://127.0.0.1", "http://me:pw@127.0.0.1"])
    expect((await reins.request("PUT", "/approvals/webhook", { url })).status).toBe(400);
});

// Its own server is on SQLite, so once is enough.
test.runIf(inject("database") === "sqlite")(
  "after a kill, approval requests still expire and are announced, unless decided, however slow the receiver",
  async () => {
    const server = await ownServer();
    let reply = withStatus(503, {});
    const slack = await receiver((...request) => reply(...request), server);
    const [patient, hasty] = [
      await server.scenario(payer()),
      await server.scenario(payer({ approvalMinutes: MOMENT })),
    ];
    const [decided, open] = [await patient.run(), await patient.run()];
    await expect.poll(async () => (await server.api("GET", "/approvals/webhook")).retrying).toBe(2);
    await server.decide(decided, "deny");
    const expiring = await hasty.run();
    await server.stop("SIGKILL");
    reply = never;
    slack.requests.length = 0;
    await server.start();

    const announced = () => slack.requests.map(({ json }) => json.data.run);
    await expect.poll(announced).toContain(open.id);
    await ended(expiring, server);
    await ended(await hasty.run(), server);
    expect(announced()).not.toContain(decided.id);
    expect(hasty.backend.requests).toEqual([]);
  },
);
