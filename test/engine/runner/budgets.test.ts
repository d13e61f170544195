import { describe, expect, test } from "vitest";
import { createGate } from "../../support/gate";
import { never } from "../../support/loopback";
import { resultsOf } from "../../support/scenario";
import { answer, call, calls } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";

const { reins, scenario } = sharedServer();
const endless = ({ json }) => call("lookup", { n: json.messages.length });
const prices = { input: 2, cachedInput: 0.5, output: 10 };

describe.each(["command", "native"])("in the %s protocol", (protocol) => {
  test.each([
    ["step_limit", 3, { maxSteps: 3 }, {}],
    ["token_limit", 2, { maxTokens: 200 }, {}],
    ["cost_limit", 4, { maxCost: 0.001 }, { prices }],
    ["cost_unknown", 1, { maxCost: 1 }, {}],
  ])("a run ends with %s after %i steps", async (code, steps, limit, model) => {
    const run = await (
      await scenario({ tools: { lookup: {} }, script: endless, agent: { protocol, ...limit }, model })
    ).run();
    expect([run.status, run.error.code, run.steps.length]).toEqual(["failed", code, steps]);
  });
});

test("a time limit ends a run whose model hangs", async () => {
  const run = await (await scenario({ script: never, agent: { maxSeconds: 0.2 } })).run();
  expect(run.error.code).toBe("time_limit");
});

test("a time limit cuts off a read and an inner agent, but lets a change finish", async () => {
  const inner = await scenario({ script: never });
  const payment = createGate();
  const stage = await scenario({
    agent: { maxSeconds: 3 },
    tools: { look: {}, ask: { action: { kind: "agent", agent: inner.name } }, pay: { method: "POST", confirm: false } },
    script: [calls(call("look"), call("ask", { message: "Hi." }), call("pay"))],
    backend: ({ method }) => (method === "POST" ? payment.opened : never()),
  });
  const running = stage.run();
  await expect
    .poll(async () => (await reins.api("GET", `/runs?agent=${inner.name}`)).items)
    .toMatchObject([{ status: "cancelled" }]);
  payment.open({ paid: true });
  const run = await running;
  expect([run.error.code, resultsOf(run).map(({ isError }) => isError)]).toEqual(["time_limit", [true, true, false]]);
});

test.each([
  ["token_limit", { maxTokens: 400 }, { prices }],
  ["cost_limit", { maxCost: 0.001 }, { prices }],
  ["cost_unknown", { maxCost: 1 }, {}],
])("what inner agents use, at any depth, ends their caller with %s", async (code, limit, model) => {
  const asking = ({ name }) => ({ [`ask_${name}`]: { action: { kind: "agent", agent: name } } });
  const innermost = await scenario({ script: [answer("Yes.")], model });
  const inner = await scenario({
    tools: asking(innermost),
    script: [call(`ask_${innermost.name}`), answer("Yes.")],
    model: { prices },
  });
  const script = [call(`ask_${inner.name}`), answer("Yes.")];
  const run = await (await scenario({ tools: asking(inner), script, agent: limit, model: { prices } })).run();
  expect([run.error?.code, run.steps.length]).toEqual([code, 1]);
});

test.each([
  ["token_limit", { maxTokens: 400 }],
  ["cost_limit", { maxCost: 0.001 }],
])("an inner agent stops at what its caller had left: %s", async (code, limit) => {
  const inner = await scenario({ tools: { lookup: {} }, script: endless, model: { prices } });
  const tools = { ask: { action: { kind: "agent", agent: inner.name } } };
  const run = await (await scenario({ tools, script: [call("ask")], agent: limit, model: { prices } })).run();
  expect([run.error.code, inner.model.requests.length]).toEqual([code, 3]);
  expect(resultsOf(run)[0].content).toContain("that its caller had left");
});

test("a token limit holds where the provider reports no usage", async () => {
  const script = (request) => ({ ...endless(request), usage: {} });
  const run = await (await scenario({ tools: { lookup: {} }, script, agent: { maxTokens: 2000 } })).run();
  expect(run.error.code).toBe("token_limit");
});

test("of 1,000 prompt tokens with 800 cached, 200 cost the full price", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 800 } };
  const { name, run } = await scenario({ script: [{ ...answer("Hi."), usage }], model: { prices } });
  const cost = (200 * 2 + 800 * 0.5) / 1e6;
  expect(await run()).toMatchObject({ usage: { input: 1000, cached: 800 }, cost });
  expect((await reins.api("GET", `/runs?agent=${name}`)).items).toMatchObject([{ tokens: 1000, cost }]);
});
