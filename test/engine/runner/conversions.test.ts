import { describe, expect, test } from "vitest";
import { withStatus } from "../../support/loopback";
import { inputs, resultsOf } from "../../support/scenario";
import { answer, call, raw } from "../../support/scripted-model";
import { sharedServer } from "../../support/shared-server";

const { scenario } = sharedServer();
const done = answer("Done.");
const inputSchema = inputs(
  {
    limit: { type: "integer" },
    open: { type: "boolean" },
    tags: { type: "array", items: { type: "string" } },
    zip: { type: "string" },
    size: { enum: ["Small", "Large"] },
  },
  [],
);
const tools = { find: { method: "POST", effect: "read", inputSchema } };

async function runWith(script, agent = {}, more = {}) {
  const stage = await scenario({ tools, script, agent, ...more });
  return { ...stage, run: await stage.run(), sent: () => stage.backend.requests.map(({ json }) => json) };
}

describe.each(["command", "native"])("in the %s protocol", (protocol) => {
  test("an input is read as its schema's types, and the trace shows both", async () => {
    const written = { limit: "5", open: "true", tags: '["x"]', zip: 10115, size: "small" };
    const body = { limit: 5, open: true, tags: ["x"], zip: "10115", size: "Small" };
    const { run, sent } = await runWith([call("find", written), call("find", { zip: null }), done], { protocol });
    expect(sent()).toEqual([body, {}]);
    expect(run.steps[0].calls[0]).toMatchObject({ written, command: { body } });
  });

  test("what could mean something else is refused", async () => {
    const bodies = [{ limit: "5 apples" }, { limit: "5.5" }, { open: "yes" }, { zip: 1.1 }];
    for (const body of bodies) {
      const { run, sent } = await runWith([call("find", body), done], { protocol });
      expect([sent(), resultsOf(run)[0].content]).toEqual([[], expect.stringContaining(Object.keys(body)[0])]);
    }
  });

  test("a typed answer is read as its types", async () => {
    const outputSchema = inputs({ total: { type: "number" } });
    const { run } = await runWith([answer('{"total":"12.5"}')], { protocol, outputSchema });
    expect([run.output, run.steps[0].conversion]).toEqual(['{"total":12.5}', expect.stringContaining("types")]);
  });
});

test("arguments that were encoded twice are decoded, and 2.0 does not become the text 2", async () => {
  const { sent } = await runWith([call("find", JSON.stringify('{"limit":5}')), call("find", '{"zip":2.0}'), done]);
  expect(sent()).toEqual([{ limit: 5 }]);
});

test.each([
  '<tool_call>{"name":"find","arguments":{"limit":5}}</tool_call>',
  '[TOOL_CALLS][{"name":"find","arguments":{"limit":5}}]',
  '```json\n{"name":"find","parameters":{"limit":5}}\n```',
])("the native reply %s is a call", async (text) => {
  const { run, sent } = await runWith([raw(text), done]);
  expect([sent(), run.output]).toEqual([[{ limit: 5 }], "Done."]);
  expect(run.steps[0].conversion).toContain("as text");
});

test("a call that cannot be read is never the answer, though an example of one is", async () => {
  const { run, sent } = await runWith(() => raw('I will look. <tool_call>{"name":"find",'));
  expect([run.status, sent()]).toEqual(["failed", []]);
  const example = 'Models write `<tool_call>{"name":"find"}</tool_call>`.';
  expect((await runWith([raw(example)])).run.output).toBe(example);
});

describe("a command agent", () => {
  const protocol = "command";

  test("is reminded beside each result that it can now answer", async () => {
    const { model } = await runWith([call("find"), done], { protocol });
    expect(JSON.parse(model.lastMessage().content)).toEqual({
      commandName: "find",
      commandResponse: { ok: true },
      next: expect.stringContaining("Finish"),
    });
  });

  test("may break a line inside its answer", async () => {
    const { run } = await runWith([raw('{"command":{"name":"Finish","body":{"answer":"One\nTwo"}}}')], { protocol });
    expect([run.output, run.steps.length]).toEqual(["One\nTwo", 1]);
  });

  test("that only ever writes prose still greets, but proves nothing after a failed change", async () => {
    expect((await runWith(() => raw("Hello!"), { protocol })).run).toMatchObject({ output: "Hello!" });
    const script = [call("pay"), ...Array(3).fill(raw("It is paid."))];
    const failing = { tools: { pay: { method: "POST", confirm: false } }, backend: withStatus(422, {}) };
    expect((await runWith(script, { protocol }, failing)).run.error.code).toBe("unreadable_replies");
  });

  test("that asks in place of giving its typed answer has not succeeded", async () => {
    const script = [call("AskUser", { question: "Which order?" })];
    const { run } = await runWith(script, { protocol, outputSchema: { type: "integer" } });
    expect(run).toMatchObject({ status: "failed", error: { code: "needs_input", message: "Which order?" } });
  });

  test("is held to a schema of its commands, and is asked for no reasoning", async () => {
    const { model } = await runWith([done], { protocol }, { model: { provider: "llama-cpp" } });
    const { response_format, messages } = model.requests[0].json;
    const { anyOf } = response_format.json_schema.schema.properties.command;
    expect(anyOf.flatMap(({ properties }) => properties.name.enum)).toEqual(["find", "Finish", "AskUser"]);
    expect(anyOf[0].properties.body.properties.limit).toEqual({ type: "integer" });
    expect(messages[0].content).not.toMatch(/reason|step by step/i);
    expect(messages[0].content).toMatch(/integer/i);
  });
});
