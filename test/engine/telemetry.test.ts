import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { describeError, readable } from "../../lib/platform/logger";
import { never, startLoopback, withStatus } from "../support/loopback";
import { scratchFolder, startReins } from "../support/reins";
import { createScenario, inputs } from "../support/scenario";
import { answer, call } from "../support/scripted-model";

async function setUp(reins, parts) {
  const scenario = await createScenario(reins, parts);
  onTestFinished(scenario.stop);
  return scenario;
}

async function startCollector(answer = () => ({})) {
  const collector = await startLoopback(answer);
  onTestFinished(collector.stop);
  return collector;
}

const valueIn = ({ arrayValue, ...plain }) => (arrayValue ? arrayValue.values.map(valueIn) : Object.values(plain)[0]);

const spansIn = ({ requests }) =>
  requests
    .flatMap(({ json }) => json.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans)))
    .map((span) => ({
      ...span,
      ...Object.fromEntries(span.attributes.map(({ key, value }) => [key, valueIn(value)])),
      start: Number(BigInt(span.startTimeUnixNano) / 1_000_000n),
      end: Number(BigInt(span.endTimeUnixNano) / 1_000_000n),
    }));

const linesOf = (reins) =>
  reins
    .output()
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));

test("a run is one trace across an inner agent, a wait and a restart, and says nothing private unless told to", async () => {
  const [collector, dataFolder] = [await startCollector(), scratchFolder()];
  onTestFinished(() => rmSync(dataFolder, { recursive: true }));
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    REINS_LOG_LEVEL: "debug",
  };
  const first = await startReins({ dataFolder, env });
  onTestFinished(() => first.stop());
  const inner = await setUp(first, {
    tools: { find: {}, pay: { method: "POST" } },
    backend: (request, response) =>
      request.method === "GET" ? withStatus(500, "private error")(request, response) : { paid: 1 },
    script: [call("find", { q: "private" }), call("private_name"), call("pay", { to: "Ada" }), answer("Paid.")],
    model: { prices: { input: 1000, output: 0 } },
  });
  const outer = await setUp(first, {
    tools: {
      ask: { action: { kind: "agent", agent: inner.name }, inputSchema: inputs({ message: { type: "string" } }) },
    },
    script: [call("ask", { message: "private" }), answer("Done.")],
  });
  const run = await outer.run("A private message");
  await fetch(`${first.url}/hooks/private?token=private`);

  const metrics = (key) => fetch(`${first.url}/metrics`, { headers: { authorization: `Bearer ${key}` } });
  expect((await metrics(await first.keyOf("chat"))).status).toBe(403);
  const scraped = await (await metrics(await first.keyOf("operator"))).text();
  expect(scraped.split("\n")).toEqual(
    expect.arrayContaining([
      'reins_open_runs{status="waiting"} 1',
      `reins_steps_total{agent="${inner.name}"} 3`,
      `reins_tokens_total{model="${inner.name}",type="input"} 300`,
      expect.stringMatching(/^reins_cost_dollars_total\{.*\} 0\.3/),
      'reins_tool_calls_total{tool="find",outcome="tool_error"} 1',
      'reins_tool_calls_total{tool="unknown",outcome="invalid_call"} 1',
      'reins_http_requests_total{method="POST",route="/api/v1/runs",status="200"} 1',
      expect.stringMatching(/^process_resident_memory_bytes \d+/),
    ]),
  );
  await first.stop();
  expect(linesOf(first)).toContainEqual(
    expect.objectContaining({ level: "info", msg: "Run waits for a person", run: run.id }),
  );
  expect(linesOf(first)).toContainEqual(expect.objectContaining({ level: "debug", route: "/hooks" }));
  expect(JSON.stringify([linesOf(first), scraped, spansIn(collector)])).not.toContain("private");

  const second = await startReins({
    dataFolder,
    env: { ...env, OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" },
  });
  onTestFinished(() => second.stop());
  const decidedAt = Date.now();
  await second.decide(run, "approve");
  await second.api("POST", `/runs/${run.id}/forks`, { keep: 2, wait: true });
  await second.stop();

  const all = spansIn(collector);
  const root = all.find((span) => span["reins.run.id"] === run.id && !span.parentSpanId);
  const treeOf = ({ spanId }) =>
    all
      .filter(({ parentSpanId }) => parentSpanId === spanId)
      .flatMap((span) => (/agent|ask/.test(span.name) ? [span.name, treeOf(span)] : span.name));
  const chat = "chat scripted";
  expect(treeOf(root)).toEqual([
    chat,
    "execute_tool ask",
    [
      `invoke_agent ${inner.name}`,
      [chat, "execute_tool find", chat, "execute_tool unknown", chat, "execute_tool pay", chat],
    ],
    chat,
  ]);
  // The fork made no step of its own.
  expect(all.filter(({ traceId }) => traceId !== root.traceId).map(({ name }) => name)).toEqual([root.name]);
  expect(root).toMatchObject({
    name: `invoke_agent ${outer.name}`,
    start: Date.parse(run.createdAt),
    "gen_ai.usage.input_tokens": 200,
  });
  expect(root["gen_ai.output.messages"]).toContain("Done.");

  const named = (name) => all.find((span) => span.name === name);
  expect(named("execute_tool ask").start).toBeLessThan(decidedAt);
  expect(named("execute_tool ask").end).toBeGreaterThanOrEqual(decidedAt);
  expect(named("execute_tool find")).toMatchObject({ status: { code: 2 }, "error.type": "tool_error" });
  expect(named("execute_tool pay")).toMatchObject({
    "gen_ai.tool.call.arguments": '{"to":"Ada"}',
    "reins.call.decision": "approve",
  });
  expect(named(chat)).toMatchObject({
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai-compatible",
    "gen_ai.response.finish_reasons": ["tool_call"],
  });
});

test("traces are protobuf by default, and neither a silent collector nor a closed log holds up a run", async () => {
  const collector = await startCollector(never);
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=ops",
    OTEL_BSP_SCHEDULE_DELAY: "1",
    OTEL_SERVICE_NAME: "our-reins",
  };
  const reins = await startReins({ env });
  onTestFinished(() => reins.stop("SIGKILL"));
  const { run } = await setUp(reins, { script: () => answer("Hi.") });
  await run();
  await expect.poll(() => collector.requests.length).toBeGreaterThan(0);
  expect(collector.requests[0]).toMatchObject({
    url: "/v1/traces",
    headers: { "content-type": "application/x-protobuf", "x-team": "ops" },
    body: expect.stringMatching(/our-reins.*chat scripted/s),
  });
  await expect
    .poll(() => linesOf(reins))
    .toEqual([expect.objectContaining({ msg: "Run ended", status: "succeeded", tokens: 110 })]);
  reins.child.stderr.destroy();
  expect([(await run()).status, (await run()).status]).toEqual(["succeeded", "succeeded"]);
});

test("an error is logged without what it carries or quotes, and a terminal gets plain lines", () => {
  const error = Object.assign(
    new Error("Query: private\nCannot reach https://me:private@db:5432/private?key=private"),
    { body: "private" },
  );
  const err = describeError(error);
  expect(err.message).toBe("Cannot reach https://db:5432");
  expect(
    JSON.stringify([err, describeError(new SyntaxError('Unexpected token, "private" is not valid JSON'))]),
  ).not.toContain("private");
  const line = { time: "2027-01-02T03:04:05Z", level: "error", msg: "It failed", pid: 1, agent: "A\u009b", err };
  expect(readable(JSON.stringify(line))).toMatch(
    /^\d\d:\d\d:05 ERROR It failed agent=A\\u009b type=Error message="Cannot .*"\n {4}at /,
  );
});
