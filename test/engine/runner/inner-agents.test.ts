import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { createGate } from "../../support/gate";
import { never } from "../../support/loopback";
import { inputs, resultsOf } from "../../support/scenario";
import { answer, call, calls } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";

const { reins, scenario } = sharedServer();
const done = answer("Done.");
const pay = { method: "POST", confirm: false };
const ask = call("ask", { message: "Pay." });
const fails = (_, response) => void response.writeHead(401).end("No key.");

const callerOf = (inner, { timeoutMs = undefined, script = [ask, done], ...setUp } = {}) =>
  scenario({
    tools: {
      ask: {
        inputSchema: inputs({ message: { type: "string" } }),
        action: { kind: "agent", agent: inner.name },
        timeoutMs,
      },
    },
    script,
    ...setUp,
  });

test("at an agent tool's timeout, a change that is under way is waited for and reported", async () => {
  const paying = createGate();
  const inner = await scenario({
    tools: { pay },
    script: [call("pay", { to: "Ann" }), never],
    backend: () => paying.opened,
  });
  const running = (await callerOf(inner, { timeoutMs: 2000 })).run();
  await expect.poll(() => inner.backend.requests.length).toBe(1);
  await sleep(2200);
  paying.open({ receipt: "R-1" });
  expect(resultsOf(await running)[0].content).toMatch(/timed out.*Do not have them made again.*pay.*Ann.*R-1/s);
  expect(inner.backend.requests).toHaveLength(1);
});

test("an inner agent that fails says what it changed, or that it changed nothing", async () => {
  const inner = await scenario({ tools: { pay }, script: [call("pay", { to: "Ann" }), fails, fails] });
  const run = await (await callerOf(inner, { script: [ask, call("ask", { message: "Again." }), done] })).run();
  expect(resultsOf(run).map(({ content }) => content)).toEqual([
    expect.stringMatching(/did not finish.*pay {"to":"Ann"} succeeded/s),
    expect.stringContaining("It changed nothing."),
  ]);
});

test("an inner change that got no answer is put to a person, also after the timeout", async () => {
  const inner = await scenario({ tools: { pay: { ...pay, timeoutMs: 2500 } }, script: [call("pay")], backend: never });
  const waiting = await (await callerOf(inner, { timeoutMs: 2000 })).run();
  expect(waiting.pending).toMatchObject([{ reason: "outcome-unknown" }]);
  expect((await reins.decide(waiting, "deny")).status).toBe("succeeded");
  expect(inner.backend.requests).toHaveLength(1);
});

test("a run's total cost has its inner agents', which share its budget", async () => {
  const model = { prices: { input: 1000, output: 0 } };
  const quick = await scenario({ model, script: [done] });
  expect(await (await callerOf(quick, { model })).run()).toMatchObject({
    cost: expect.closeTo(0.2),
    totalCost: expect.closeTo(0.3),
  });

  let n = 0;
  const endless = await scenario({ model, tools: { look: {} }, script: () => call("look", { n: n++ }) });
  const script = [calls(ask, call("ask", { message: "More." })), done];
  const run = await (await callerOf(endless, { model, script, agent: { maxCost: 0.65 } })).run();
  // Each inner run gets half of the remaining budget, and exceeds that in its last step.
  expect([endless.model.requests.length, run.error.code]).toEqual([6, "cost_limit"]);
});
