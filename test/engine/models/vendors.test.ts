import { describe, expect, onTestFinished, test } from "vitest";
import { REASONING_EFFORTS } from "../../../lib/core/definitions/providers";
import { clientFor } from "../../../lib/engine/models/client";
import { withStatus } from "../../support/loopback";
import { inputs } from "../../support/scenario";
import { sharedServer } from "../../support/shared-server";
import { CLAUDE_THINKING } from "./vendor-rules";
import { sendStream, startProvider } from "./wire-formats";

const { reins, scenario } = sharedServer();

const CLAUDE = { provider: "anthropic", model: "claude-opus-5-5" };
const calling = (name, thought = undefined, input = {}) => ({
  thought,
  calls: [{ id: "a", name, arguments: JSON.stringify(input) }],
});
const done = (thought = undefined) => ({ thought, text: "Done." });

async function serving(format, replies, account = {}) {
  const provider = await startProvider(format, replies, account);
  onTestFinished(provider.stop);
  return { ...provider, baseUrl: `${provider.url}/v1` };
}

async function stageOn(format, model, replies, { account = {}, ...setUp } = {}) {
  const { baseUrl, requests } = await serving(format, replies, account);
  return { ...(await scenario({ model: { ...model, baseUrl }, tools: { look: {} }, ...setUp })), requests };
}

const rebuilt = async (run, step) => (await reins.request("GET", `/runs/${run.id}/steps/${step}/request`)).text;

describe("Claude's thinking is sent back only while everything before it is unchanged", () => {
  const thoughtsSent = ({ requests }) => requests.map(({ body }) => body.match(/(?<=sealed )\w+/g)?.join() ?? "");

  test("when a search has added tools", async () => {
    const replies = [
      calling("SearchTools", "A", { query: "look" }),
      calling("look", "B"),
      calling("look", "C"),
      done(),
    ];
    const stage = await stageOn("messages", CLAUDE, replies, {
      tools: { look: {}, other: {} },
      agent: { searchAboveTools: 1 },
    });
    const run = await stage.run();
    expect([run.output, thoughtsSent(stage)]).toEqual(["Done.", ["", "", "B", "B,C"]]);
    expect(await rebuilt(run, 3)).toBe(stage.requests[3].body);
  });

  test("when the role was edited", async () => {
    const stage = await stageOn("messages", CLAUDE, [done("A"), done("B"), done("C"), done()]);
    const { conversation } = await stage.run();
    await stage.run("More.", { conversation });
    const agent = await reins.api("GET", `/agents/${stage.name}`);
    await reins.api("PUT", `/agents/${stage.name}`, { ...agent, role: "You are brief." });
    await stage.run("More.", { conversation });
    expect((await stage.run("More.", { conversation })).output).toBe("Done.");
    expect(thoughtsSent(stage)).toEqual(["", "A", "", "C"]);
  });

  test("when history was trimmed", async () => {
    const stage = await stageOn("messages", { ...CLAUDE, contextWindow: 8000 }, [done("A"), done("B"), done()]);
    const { conversation } = await stage.run("word ".repeat(2500));
    await stage.run("More.", { conversation });
    const run = await stage.run("word ".repeat(2500), { conversation });
    expect([run.output, run.steps[0].dropped.runs, thoughtsSent(stage)]).toEqual(["Done.", 1, ["", "A", ""]]);
  });
});

test.each(Object.keys(CLAUDE_THINKING))("%s takes every effort, and a temperature", async (id) => {
  const efforts = [undefined, ...REASONING_EFFORTS];
  const { baseUrl, requests } = await serving(
    "messages",
    efforts.map(() => done()),
  );
  const request = { version: 2, system: "Help.", messages: [{ role: "user", text: "Hi." }], tools: [] };
  for (const reasoningEffort of efforts) {
    const model = { ...CLAUDE, baseUrl, model: id, reasoningEffort, temperature: 0, maxOutputTokens: 4000 };
    await (await clientFor(model)).ask(model, request, { signal: new AbortController().signal, onDelta() {} });
  }
  const [unset, none, ...others] = requests.map(({ json }) => json);
  expect(unset.thinking).toEqual(id.includes("-4-") ? undefined : { type: "adaptive", display: "summarized" });
  expect(none.thinking.type === "adaptive" ? none.output_config.effort : "off").toMatch(/low|off/);
  for (const { thinking } of others) expect(thinking.type).toMatch(/adaptive|enabled/);
});

test("an account that is given no summaries is asked for them once", async () => {
  const model = { provider: "openai", model: "gpt-5.4" };
  const stage = await stageOn("responses", model, [calling("look"), done(), done()], { account: { unverified: true } });
  const run = await stage.run();
  expect(run.steps[0].failures).toMatchObject([{ error: { code: "model_summaries_refused" }, retryAfterMs: 0 }]);
  expect([run.output, (await stage.run()).output]).toEqual(["Done.", "Done."]);
  expect(stage.requests.map(({ json }) => json.reasoning?.summary)).toEqual(["auto", undefined, undefined, undefined]);
  expect(await rebuilt(run, 0)).toBe(stage.requests[1].body);
});

describe("a typed answer", () => {
  const agent = { outputSchema: inputs({ total: { type: "integer", minimum: 0 } }) };
  const typed = { text: '{"total":3}' };
  const refusing = withStatus(400, { error: { message: "Too complex to compile." } });

  test.each([
    ["responses", { provider: "openai", model: "m" }],
    ["messages", CLAUDE],
  ])("is held to its schema beside tools over %s, until the provider refuses that", async (format, model) => {
    const stage = await stageOn(format, model, [calling("look"), refusing, calling("look"), typed], { agent });
    const run = await stage.run();
    expect(run.steps.map(({ failures }) => failures.map(({ error }) => error.code))).toEqual([
      [],
      ["model_schema_refused"],
      [],
    ]);
    expect(stage.requests.map(({ body }) => body.includes("json_schema"))).toEqual([true, true, false, false]);
    expect([await rebuilt(run, 0), await rebuilt(run, 2)]).toEqual([stage.requests[0].body, stage.requests[3].body]);
  });

  test("fails with the provider's own error if the schema was not the cause", async () => {
    const stage = await stageOn("messages", CLAUDE, [refusing, refusing], { agent });
    expect([(await stage.run()).error.code, stage.requests.length]).toEqual(["model_error", 2]);
  });
});

test("a call that Groq could not read gets a repair turn, within a cost limit", async () => {
  const error = {
    code: "tool_use_failed",
    message: "Failed to call a function.",
    failed_generation: "<function=look{",
  };
  const model = { provider: "groq", model: "m", prices: { input: 1, output: 1 } };
  const stage = await stageOn("chat-completions", model, [withStatus(400, { error }), done()], {
    agent: { maxCost: 1 },
  });
  expect(await stage.run()).toMatchObject({ output: "Done.", steps: [{ failures: [] }, { failures: [] }] });
  expect(stage.requests[1].json.messages.slice(-2)).toMatchObject([
    { role: "assistant", content: "<function=look{" },
    { role: "user", content: expect.stringContaining("Failed to call a function.") },
  ]);
});

test("a request too large for the account's rate is sent again with less history", async () => {
  const tooLarge = withStatus(429, { error: { message: "Request too large for m on tokens per min (TPM)." } });
  const stage = await stageOn("responses", { provider: "openai", model: "m" }, [done(), tooLarge, done()]);
  const { conversation } = await stage.run("word ".repeat(2000));
  expect((await stage.run("More.", { conversation })).output).toBe("Done.");
  expect(stage.requests.map(({ body }) => body.includes("word word"))).toEqual([true, true, false]);
});

test("a turn that Claude refused is not sent again, but its changes are reported", async () => {
  const refusal = (_, response) => sendStream(response, [{ type: "message_delta", delta: { stop_reason: "refusal" } }]);
  const stage = await stageOn("messages", CLAUDE, [calling("pay"), refusal, done()], {
    tools: { pay: { method: "POST", confirm: false } },
  });
  const { conversation, error } = await stage.run("Something forbidden.");
  expect([error.code, (await stage.run("Hello.", { conversation })).output]).toEqual(["model_refused", "Done."]);
  expect(stage.requests[2].body).not.toContain("forbidden");
  expect(stage.requests[2].body).toContain("I had called pay");
});

test("a schema that is refused at the last attempt still gets one without it", async () => {
  const failing = (status) => (_, response) => void response.writeHead(status, { "retry-after": "0" }).end();
  const replies = [...[503, 503, 503, 400].map(failing), { text: "{}" }];
  const agent = { outputSchema: { type: "object", additionalProperties: false } };
  expect((await (await stageOn("messages", CLAUDE, replies, { agent })).run()).output).toBe("{}");
});
