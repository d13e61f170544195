import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { createGate } from "../support/gate";
import { never, withStatus } from "../support/loopback";
import { ADMIN_KEY } from "../support/reins";
import { inputs, resultsOf } from "../support/scenario";
import { answer, call, calls } from "../support/scripted-model";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();
const done = answer("Done.");
const refund = { method: "POST", inputSchema: inputs({ amount: { type: "number" } }) };
const dropping = (_, response) => void response.destroy();

describe.each(["command", "native"])("in the %s protocol", (protocol) => {
  async function refunding({ tool = {}, ...setUp } = {}) {
    const script = [call("refund", { amount: 80 }), done];
    const stage = await scenario({ tools: { refund: { ...refund, ...tool } }, script, agent: { protocol }, ...setUp });
    return { ...stage, first: await stage.run() };
  }

  test("an edited refund is paid once as edited, the model is told, and the trace shows both", async () => {
    const { first, backend, model } = await refunding();
    expect([first.status, backend.requests]).toEqual(["waiting", []]);
    await expect(reins.decide(first, "approve", { body: { amount: "all" } })).rejects.toThrow("amount must be number");
    const run = await reins.decide(first, "approve", { body: { amount: 30 } });
    expect(backend.requests.map(({ json }) => json)).toEqual([{ amount: 30 }]);
    expect(model.lastMessage().content).toMatch(/A person changed the input.*30/);
    expect(run.steps[0].calls[0]).toMatchObject({ command: { body: { amount: 80 } }, edited: { amount: 30 } });
  });

  test("after an approval the model sees the tool's result", async () => {
    const stage = await scenario({
      tools: { reserve_desk: { method: "POST" } },
      script: [call("reserve_desk"), done],
      backend: () => ({ desk: "D4" }),
      agent: { protocol },
    });
    expect(resultsOf(await reins.decide(await stage.run(), "approve"))).toEqual([
      { isError: false, content: '{"desk":"D4"}' },
    ]);
    expect(stage.model.lastMessage().content).toContain('{"desk":"D4"}');
  });

  test("a denial sends nothing, and its note reaches the model", async () => {
    const { first, backend, model } = await refunding();
    await reins.decide(first, "deny", { note: "Too much." });
    expect(model.lastMessage().content).toMatch(/denied.*Too much/);
    expect(backend.requests).toEqual([]);
  });

  test("of ten approvals at once, one counts", async () => {
    const { first, backend } = await refunding();
    const attempts = await Promise.allSettled(Array.from({ length: 10 }, () => reins.decide(first, "approve")));
    expect(attempts.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
    expect(backend.requests).toHaveLength(1);
  });

  test.each([
    ["times out", { backend: never, tool: { confirm: false, timeoutMs: 300 } }],
    ["loses its connection", { backend: dropping, tool: { confirm: false } }],
    ["gets a gateway's 504", { backend: withStatus(504, {}), tool: { confirm: false } }],
  ])("a change that %s waits for a person, whose denial tells the model the truth", async (_, setUp) => {
    const { first, model } = await refunding(setUp);
    expect(first).toMatchObject({ status: "waiting", pending: [{ reason: "outcome-unknown" }] });
    expect(model.requests).toHaveLength(1);
    await reins.decide(first, "deny");
    expect(model.lastMessage().content).toContain("may or may not");
  });

  test("approving an unknown outcome sends the same call again, under the same idempotency key", async () => {
    const answers = [dropping, () => ({ paid: true })];
    const { first, backend } = await refunding({ backend: (...request) => answers.shift()(...request) });
    const run = await reins.decide(await reins.decide(first, "approve", { body: { amount: 30 } }), "approve");
    const sent = backend.requests.map(({ body, headers }) => [body, headers["idempotency-key"]]);
    expect(sent).toEqual([['{"amount":30}', expect.any(String)], sent[0]]);
    expect(run.status).toBe("succeeded");
  });

  test("when a call that is sent again fails, the model is told that the first may have happened", async () => {
    const answers = [dropping, withStatus(503, {})];
    const { first, model } = await refunding({
      tool: { confirm: false },
      backend: (...request) => answers.shift()(...request),
    });
    await reins.decide(first, "approve");
    expect(model.lastMessage().content).toMatch(/may have taken effect.*503/s);
  });

  test("a stop answers the waiting call, and the conversation can go on", async () => {
    const { first, model, run, backend } = await refunding();
    expect((await reins.api("POST", `/runs/${first.id}/cancel`)).status).toBe("cancelled");
    await expect(reins.decide(first, "approve")).rejects.toThrow("409");
    expect((await run("And now?", { conversation: first.conversation })).output).toBe("Done.");
    expect(model.requests[1].body).toContain("stopped before this call finished");
    expect(backend.requests).toEqual([]);
  });
});

test("a read beside two gated calls runs at once, and each gated call gets its own decision", async () => {
  const stage = await scenario({
    tools: { refund, lookup: {} },
    script: [calls(call("refund", { amount: 1 }), call("lookup"), call("refund", { amount: 2 })), done],
  });
  const first = await stage.run();
  expect([first.pending.length, stage.backend.requests.length]).toEqual([2, 1]);
  const run = await reins.decide(await reins.decide(first, "deny"), "approve");
  expect(resultsOf(run).map(({ isError }) => isError)).toEqual([true, false, false]);
  expect(stage.backend.requests.map(({ body }) => body)).toEqual(["", '{"amount":2}']);
});

test("a second approval of the first approval request does not send again a call whose outcome is now unknown", async () => {
  const { run, backend } = await scenario({
    tools: { pay: { method: "POST" } },
    backend: (_, response) => void response.destroy(),
    script: [call("pay")],
  });
  const waiting = await run();
  const [{ seq }] = waiting.pending;
  expect((await reins.decide(waiting, "approve", { seq })).pending[0].reason).toBe("outcome-unknown");
  await expect(reins.decide(waiting, "approve", { seq })).rejects.toThrow("answered already");
  expect(backend.requests).toHaveLength(1);
});

test("an approval that is retried after its sender gave up waiting does not approve an inner agent's next call", async () => {
  const gate = createGate();
  const script = [call("refund", { amount: 1 }), call("refund", { amount: 2 })];
  const billing = await scenario({ tools: { refund }, script, backend: () => gate.opened });
  const tools = { billing: { action: { kind: "agent", agent: billing.name } } };
  const { name, run } = await scenario({ tools, script: [call("billing")] });
  const waiting = await run();

  const attempt = request(`${reins.url}/api/v1/runs/${waiting.id}/decisions`, {
    method: "POST",
    headers: { authorization: `Bearer ${ADMIN_KEY}`, "content-type": "application/json" },
  });
  attempt.end(JSON.stringify({ callId: waiting.pending[0].callId, decision: "approve", wait: true }));
  await expect.poll(() => billing.backend.requests).toHaveLength(1);
  await once(attempt.destroy(), "error");
  gate.open({ paid: true });

  await expect.poll(() => billing.model.requests).toHaveLength(2);
  await expect.poll(async () => (await reins.api("GET", `/runs?agent=${name}`)).items[0].status).toBe("waiting");
  await expect(reins.decide(waiting, "approve")).rejects.toThrow("Read the run first");
  expect(billing.backend.requests).toHaveLength(1);
});

test("without seq, only a caller who has been shown the unknown outcome can send the call again", async () => {
  const answers = [dropping, () => ({ paid: true })];
  const { name, run, backend } = await scenario({
    tools: { refund },
    backend: (...request) => answers.shift()(...request),
    script: [call("refund", { amount: 80 }), done],
  });
  const waiting = await run();
  await reins.decide(waiting, "approve", { wait: false });
  await expect.poll(() => backend.requests).toHaveLength(1);
  await expect.poll(async () => (await reins.api("GET", `/runs?agent=${name}`)).items[0].status).toBe("waiting");
  await expect(reins.decide(waiting, "approve")).rejects.toThrow("Read the run first");
  expect(backend.requests).toHaveLength(1);
  expect((await reins.decide(await reins.api("GET", `/runs/${waiting.id}`), "approve")).output).toBe("Done.");
});
