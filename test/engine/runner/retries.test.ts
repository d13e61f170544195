import { expect, onTestFinished, test } from "vitest";
import { never } from "../../support/loopback";
import { answer, call, startModel } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";

const { reins, scenario } = sharedServer({ env: { REINS_LIMITS: "firstRetryMs=10" } });
const done = answer("Done.");
const NO_WAIT = { "retry-after-ms": "0" };

const failing =
  (status, error = {}, headers = NO_WAIT) =>
  (_, response) =>
    void response.writeHead(status, headers).end(JSON.stringify({ error }));

const WHOLE_CALL = { index: 0, id: "a", function: { name: "pay", arguments: "{}" } };
const startingCall = (then) => (_, response) => {
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(`data: ${JSON.stringify({ choices: [{ delta: { tool_calls: [WHOLE_CALL] } }] })}\n\n`, () =>
    then(response),
  );
};

function keepAlive(response) {
  const timer = setInterval(() => response.write(": PROCESSING\n\n"), 20);
  response.on("close", () => clearInterval(timer));
}

test("failed attempts are retried after the wait that was asked for, show in the trace, and are not steps", async () => {
  const stage = await scenario({ script: [failing(429, {}, { "retry-after": "1" }), failing(503), done] });
  const run = await stage.run();
  expect(run.steps).toMatchObject([
    { failures: [{ error: { code: "model_rate_limited" }, retryAfterMs: 1000 }, { error: { code: "model_error" } }] },
  ]);
  const [first, second] = (await reins.updates(run.id)).filter(({ event }) => event.type === "model-failed");
  expect(second.event.at - first.event.at).toBeGreaterThanOrEqual(990);
});

test.each([
  ["a provider that stays down", failing(500), 4, "model_error", /HTTP 500/],
  [
    "a bad key",
    failing(401, { message: "Bad key sk-0123456789abcdef" }),
    1,
    "model_key",
    /refused the API key.*Bad key \[secret\]/,
  ],
  ["no credit", failing(429, { type: "insufficient_quota" }), 1, "model_billing", /out of credit/],
  ["a wait of an hour", failing(429, {}, { "retry-after": "3600" }), 1, "model_rate_limited", /3600 s/],
])("%s ends the run with an explanation", async (_, script, attempts, code, explanation) => {
  const stage = await scenario({ script, model: { apiKey: "sk-0123456789abcdef" } });
  const run = await stage.run();
  expect(run).toMatchObject({ status: "failed", error: { code, message: expect.stringMatching(explanation) } });
  expect([run.failures.length, stage.model.requests.length]).toEqual([attempts, attempts]);
});

test.each([
  ["closes early", startingCall((response) => response.end()), "model_cut_off", undefined],
  ["is reset", startingCall((response) => response.destroy()), "model_cut_off", undefined],
  ["never starts", never, "model_stalled", 300],
  ["falls silent", startingCall(() => {}), "model_stalled", 300],
  ["sends only keep-alives", startingCall(keepAlive), "model_stalled", 300],
])("a stream that %s executes nothing and is retried", async (_, broken, code, idleTimeoutMs) => {
  const tools = { pay: { method: "POST", confirm: false } };
  let attempts = 0;
  const script = (...request) => (attempts++ === 0 ? broken(...request) : done);
  const stage = await scenario({ tools, script, model: { idleTimeoutMs } });
  const run = await stage.run();
  expect([run.output, run.steps[0].failures[0].error.code, stage.backend.requests]).toEqual(["Done.", code, []]);
});

test("the fallback model takes over mid-run, with the history, and stays", async () => {
  const spare = await startModel([call("lookup", { n: 2 }), done]);
  onTestFinished(spare.stop);
  await reins.api("PUT", "/models/spare", { provider: "openai-compatible", baseUrl: spare.url, model: "spare" });
  const stage = await scenario({
    tools: { lookup: {} },
    script: [call("lookup", { n: 1 }), ...Array(4).fill(failing(503))],
    agent: { fallbackModel: "spare" },
  });
  const run = await stage.run();
  expect(run.steps.map(({ model, failures }) => [model.name, failures.length])).toEqual([
    [stage.name, 0],
    ["spare", 4],
    ["spare", 0],
  ]);
  expect([run.output, stage.backend.requests.length]).toEqual(["Done.", 2]);
  expect(spare.requests[0].json.messages.at(-1)).toMatchObject({ role: "tool", content: '{"ok":true}' });
});

test("a stop interrupts the wait before a retry", async () => {
  const stage = await scenario({ script: failing(429, {}, { "retry-after": "110" }) });
  const { id } = await stage.run("Go.", { wait: false });
  await expect.poll(async () => (await reins.api("GET", `/runs/${id}`)).failures).toHaveLength(1);
  expect((await reins.api("POST", `/runs/${id}/cancel`)).status).toBe("cancelled");
});
